// A user's program, which ffi-tests/install/js.sh checks against the installed types and then runs.
import { Learner, Model, type Settings, type State, committee, version } from "dbal";

const pool = Array.from({ length: 900 }, (_, at) => [at % 30, Math.floor(at / 30)]);
const settings: Settings = { epsilon: 0.02, noise: "none", maxLabels: 200 };
const learner = new Learner(pool, settings);
for (let index; (index = learner.ask()) !== null;) {
  learner.tell(index, pool[index][0] > pool[index][1]);
}

const state: State = Learner.load(learner.save(), pool).state;
const labels: Int32Array = new Model(learner.export()).predict({ data: [25, 2, 2, 25], dim: 2 });
const diameter: number = committee.diameter(learner.votes(pool)).value;
console.log(version, state, labels.join(), diameter < 0.05);

export function mistakes(): void {
  // @ts-expect-error settings are in camel case
  new Learner(pool, { max_labels: 5 });
  // @ts-expect-error there may be no question
  learner.tell(learner.ask(), 1);
}

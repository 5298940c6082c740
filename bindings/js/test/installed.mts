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

export function named(): [string[], Float32Array[], Float64Array, string] {
  const sorter = new Learner(pool, { classes: ["ant", "bee"] });
  sorter.addClass("cat");
  sorter.tell(0, "cat");
  // @ts-expect-error these classes are strings
  sorter.tell(1, 0);
  committee.diameter(sorter.votes(pool), { classes: sorter.classes });
  const model = new Model(sorter.export(), { classes: sorter.classes });
  const resumed = Learner.load(sorter.save(), pool, sorter.settings);
  return [model.predict(pool), model.predictProba(pool), resumed.bias, resumed.suspects()[0].label];
}

export function plain(): [Float32Array, Float64Array, number, Uint8Array[]] {
  return [learner.predictProba(pool), learner.weights, learner.bias, learner.votes(pool)];
}

export function mistakes(): void {
  // @ts-expect-error settings are in camel case
  new Learner(pool, { max_labels: 5 });
  // @ts-expect-error there may be no question
  learner.tell(learner.ask(), 1);
}

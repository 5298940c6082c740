/** Two learners on one pool: one picks its questions, and the other gets random ones. */
import { Learner } from "dbal";
import { type Line, type Point, isBeyond } from "./geometry.js";

const POINTS = 1500;

/** Numbers from 0 to 1 that a seed repeats, as those of Math.random cannot be. */
function generator(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return (Math.imul(state ^ (state >>> 16), 0x45d9f3b) >>> 0) / 2 ** 32;
  };
}

export class Race {
  readonly points: Point[];
  readonly truth: Line;
  readonly chosen: Learner;
  readonly random: Learner;
  /** Each learner's diameter after no label, after one, and so on. */
  readonly diameters = { chosen: [] as number[], random: [] as number[] };

  constructor(seed: number) {
    const uniform = generator(seed);
    this.points = Array.from({ length: POINTS }, () => [2 * uniform() - 1, 2 * uniform() - 1]);
    this.truth = { angle: 2 * Math.PI * uniform(), offset: 0.4 * uniform() };
    this.chosen = new Learner(this.points, { seed });
    this.random = new Learner(this.points, { seed, epsilon: 0 });
    this.#measure();
  }

  get labels(): number {
    return this.chosen.status.labels;
  }

  /** Answers dbal's question, rightly if no label is given, and one random question. */
  answer(label?: boolean): void {
    const question = this.chosen.ask();
    if (question === null) return;
    // The points are in random order, so the next one is a random question.
    const next = this.random.status.labels;
    this.chosen.tell(question, label ?? isBeyond(this.points[question], this.truth));
    this.random.tell(next, isBeyond(this.points[next], this.truth));
    this.#measure();
  }

  #measure(): void {
    this.diameters.chosen.push(this.chosen.estimateDiameter(this.points).value);
    this.diameters.random.push(this.random.estimateDiameter(this.points).value);
  }
}

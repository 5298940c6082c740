// Synthetic problems, and the loop that drives a learner.

/** Numbers from 0 to 1, by Park and Miller's generator. */
export function generator(seed) {
  let state = 1_000_003 * seed;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

export function table(count, dim, value) {
  return Array.from({ length: count }, () => Array.from({ length: dim }, value));
}

export function points(count, dim = 3, seed = 1) {
  const random = generator(seed);
  return table(count, dim, () => 2 * random() - 1);
}

export function switches(count, dim, seed = 1) {
  const random = generator(seed);
  return table(count, dim, () => Number(random() < 0.2));
}

export const side = (row) => Number(2 * row[0] - row[1] > 0.3);
export const range = (length, first = 0) => Array.from({ length }, (_, at) => first + at);

/** Answers up to `most` questions, and returns them. */
export function answer(learner, labelOf, most = Infinity) {
  const asked = [];
  for (let index; asked.length < most && (index = learner.ask()) !== null;) {
    learner.tell(index, labelOf(index));
    asked.push(index);
  }
  return asked;
}

export function errorRate(predictor, rows, labelOf = side) {
  return (
    predictor.predict(rows).filter((label, at) => label !== labelOf(rows[at])).length / rows.length
  );
}

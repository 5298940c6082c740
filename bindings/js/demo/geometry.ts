/** Points and lines in the square from -1 to 1. */
import type { Learner } from "dbal";

export type Point = readonly [x: number, y: number];

/** The points whose distance from the centre, in the direction `angle`, is `offset`. */
export interface Line {
  angle: number;
  offset: number;
}

const POINTS_A_SIDE = 500;
const STEPS = Array.from({ length: POINTS_A_SIDE }, (_, step) => (2 * step) / POINTS_A_SIDE - 1);
const BORDER: Point[] = [
  ...STEPS.map((t): Point => [t, -1]),
  ...STEPS.map((t): Point => [1, t]),
  ...STEPS.map((t): Point => [-t, 1]),
  ...STEPS.map((t): Point => [-1, -t]),
];

function distance([x, y]: Point, angle: number): number {
  return x * Math.cos(angle) + y * Math.sin(angle);
}

export function isBeyond(point: Point, { angle, offset }: Line): boolean {
  return distance(point, angle) > offset;
}

/** Each member's line joins the two places on the border where its vote changes, if it does. */
export function committeeLines(learner: Learner): (Line | null)[] {
  const votes = learner.votes(BORDER);
  return Array.from(votes[0], (_, member) => {
    const changesTo = (vote: number): Point | undefined =>
      BORDER.find((_, at) => votes[at][member] === vote && votes.at(at - 1)?.[member] !== vote);
    const [from, to] = [changesTo(1), changesTo(0)];
    if (!from || !to) return null;
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]) - Math.PI / 2;
    return { angle, offset: distance(from, angle) };
  });
}

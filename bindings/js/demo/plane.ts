/** The picture of one learner: the points, its labels, its committee and its question. */
import type { Learner } from "dbal";
import { type Line, type Point, committeeLines, isBeyond } from "./geometry.js";
import { draw } from "./page.js";

const sideOf = (label: boolean): string => (label ? "orange" : "blue");

/** Moves the y axis on to a line. */
const onto = ({ angle, offset }: Line): string => `rotate(${angle}rad) translateX(${offset}px)`;

export class Plane {
  readonly #learner: Learner;
  readonly #points: Point[];
  readonly #members: { shape: SVGElement; angle: number }[];
  readonly #labels: SVGElement;
  readonly #ring: SVGElement;

  constructor(svg: SVGElement, learner: Learner, points: Point[], truth: Line) {
    svg.replaceChildren();
    for (const label of [false, true]) {
      const half = {
        class: `half ${sideOf(label)}`,
        x: label ? 0 : -3,
        y: -3,
        width: 3,
        height: 6,
      };
      draw(svg, "rect", half).style.transform = onto(truth);
    }
    for (const point of points) {
      const [[cx, cy], side] = [point, sideOf(isBeyond(point, truth))];
      draw(svg, "circle", { class: `point ${side}`, cx, cy, r: 0.007 });
    }
    this.#learner = learner;
    this.#points = points;
    this.#members = Array.from({ length: learner.settings.committee }, () => ({
      shape: draw(svg, "line", { class: "member", y1: -3, y2: 3 }),
      angle: 0,
    }));
    this.#labels = draw(svg, "g");
    this.#ring = draw(svg, "g", { class: "question" });
    draw(this.#ring, "circle", { r: 0.07 });
    draw(this.#ring, "circle", { r: 0.006 });
  }

  show(question: number | null): void {
    for (const [at, line] of committeeLines(this.#learner).entries()) {
      const member = this.#members[at];
      member.shape.style.display = line ? "" : "none";
      if (!line) continue;
      // Whole turns are taken out, so that a line swings the short way round.
      const turn = 2 * Math.PI;
      member.angle = line.angle - turn * Math.round((line.angle - member.angle) / turn);
      member.shape.style.transform = onto({ ...line, angle: member.angle });
    }

    this.#labels.replaceChildren();
    for (const { index, label } of this.#learner.entries()) {
      const [cx, cy] = this.#points[index];
      draw(this.#labels, "circle", { class: `label ${sideOf(label === 1)}`, cx, cy, r: 0.03 });
    }

    this.#ring.style.display = question === null ? "none" : "";
    if (question === null) return;
    const [x, y] = this.#points[question];
    this.#ring.style.transform = `translate(${x}px, ${y}px)`;
  }
}

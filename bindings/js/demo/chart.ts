/** Both diameters against the number of labels, on a logarithmic scale. */
import { draw } from "./page.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [36, 292, 8, 318];
const [MOST, LEAST] = [0.6, 0.004];
const PERCENT_TICKS = [50, 20, 10, 5, 2, 1, 0.5];
const NAMES = { random: "random", chosen: "dbal" };

export function drawChart(svg: SVGElement, diameters: Record<keyof typeof NAMES, number[]>): void {
  const labels = diameters.chosen.length - 1;
  const step = 5 * Math.max(1, Math.ceil(labels / 20));
  const x = (count: number): number => LEFT + ((RIGHT - LEFT) * count) / (4 * step);
  const y = (share: number): number =>
    TOP + ((BOTTOM - TOP) * Math.log(Math.max(share, LEAST) / MOST)) / Math.log(LEAST / MOST);
  const write = (parent: SVGElement, text: string, x: number, y: number, anchor: string): void => {
    draw(parent, "text", { x, y: y + 4, "text-anchor": anchor }).textContent = text;
  };

  svg.replaceChildren();
  for (const tick of PERCENT_TICKS) {
    const height = y(tick / 100);
    draw(svg, "line", { class: "grid", x1: LEFT, x2: RIGHT, y1: height, y2: height });
    write(svg, `${tick}%`, LEFT - 7, height, "end");
  }
  for (let count = 0; count <= 4 * step; count += step) {
    write(svg, String(count), x(count), BOTTOM + 12, "middle");
  }

  for (const learner of ["random", "chosen"] as const) {
    const [series, group] = [diameters[learner], draw(svg, "g", { class: learner })];
    const points = series.map((share, count) => `${x(count)},${y(share)}`).join(" ");
    const [cx, cy] = [x(labels), y(series[labels])];
    draw(group, "polyline", { class: "curve", points });
    draw(group, "circle", { class: "tip", cx, cy, r: 4 });
    // The higher curve has its name above its tip, and the other below, so that they never meet.
    const isHigher =
      (learner === "random") === diameters.random[labels] >= diameters.chosen[labels];
    write(group, NAMES[learner], cx + 8, cy + (isHigher ? -6 : 6), "start");
  }
}

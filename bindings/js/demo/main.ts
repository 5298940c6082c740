/** The page's controls. `?seed=` in its address repeats a run. */
import { drawChart } from "./chart.js";
import { find, percent } from "./page.js";
import { Plane } from "./plane.js";
import { Race } from "./race.js";

const MILLISECONDS_A_ROUND = 450;
const LEARNERS = ["chosen", "random"] as const;

const [blue, orange, play, restart] = ["#blue", "#orange", "#play", "#restart"].map((selector) =>
  find(selector, HTMLButtonElement),
);

let seed = Number(new URLSearchParams(location.search).get("seed") ?? Date.now()) >>> 0;
let race: Race;
let planes: Plane[];
let timer: number | undefined;

function message(): string {
  const { state, labels, poorFit } = race.chosen.status;
  if (poorFit && state !== "learning") {
    return `Stopped after ${labels} labels, but no line fits these answers: do not trust it.`;
  }
  if (state === "converged") return `Converged after ${labels} labels: more would change little.`;
  if (state === "oneClass") return `All ${labels} labels point to one colour, so there is no line.`;
  if (state !== "learning") return `No question is left after ${labels} labels.`;
  const doubt = poorFit ? " No line fits these answers well." : "";
  return `Question ${labels + 1}: which side is the ringed point on?${doubt}`;
}

function show(): void {
  const question = race.chosen.ask();
  for (const [at, name] of LEARNERS.entries()) {
    planes[at].show(name === "chosen" ? question : null);
    const diameter = percent(race.diameters[name][race.labels]);
    find(`#${name} output`, HTMLOutputElement).value = `diameter ${diameter}`;
  }
  drawChart(find("#chart svg", SVGSVGElement), race.diameters);
  const notice = find("#message", HTMLElement);
  notice.textContent = message();
  notice.classList.toggle("poor-fit", race.chosen.poorFit);
  for (const button of [blue, orange, play]) button.disabled = question === null;
  if (question === null) setPlaying(false);
}

function answer(label?: boolean): void {
  race.answer(label);
  show();
}

function setPlaying(playing: boolean): void {
  clearInterval(timer);
  timer = playing ? setInterval(answer, MILLISECONDS_A_ROUND) : undefined;
  play.textContent = playing ? "Pause" : "Let it play";
}

function start(): void {
  race = new Race(seed++ >>> 0);
  planes = LEARNERS.map(
    (name) => new Plane(find(`#${name} svg`, SVGSVGElement), race[name], race.points, race.truth),
  );
  show();
}

for (const button of [blue, orange]) {
  button.addEventListener("click", () => {
    setPlaying(false);
    answer(button === orange);
  });
}
play.addEventListener("click", () => {
  setPlaying(timer === undefined);
});
restart.addEventListener("click", start);
addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (ctrlKey || metaKey || altKey) return;
  if (key.toLowerCase() === "b") blue.click();
  if (key.toLowerCase() === "o") orange.click();
});
start();

// The package's own files in a browser, with no bundler.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { MODELS, recording } from "../recording.js";
import { samples } from "../samples.js";
import { withPage } from "./chromium.js";

const dist = new URL("../../dist/", import.meta.url);
const files = new Map([["/", ["text/html", samples("docs/javascript.md", "html")[0]]]]);
for (const name of readdirSync(dist, { recursive: true }).filter((name) => name.endsWith(".js"))) {
  files.set(`/node_modules/dbal/dist/${name}`, [
    "text/javascript",
    readFileSync(new URL(name, dist)),
  ]);
}

const server = createServer(({ url }, response) => {
  if (!files.has(url)) return response.writeHead(404).end();
  const [type, body] = files.get(url);
  response.writeHead(200, { "content-type": type }).end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close());
const address = `http://127.0.0.1:${server.address().port}/`;

test("the manual's page shows a question", () =>
  withPage(async (page) => {
    await page.goto(address);
    assert.match(await page.textContent("output"), /^Label row \d$/);
  }));

async function replay({ pool: rows, answers, settings, snapshot, savedAfter }) {
  const pool = rows.map((row) => Int16Array.from(row));
  const { Learner } = await import("dbal");
  const run = (learner) => {
    const result = { asked: [] };
    for (let index; (index = learner.ask()) !== null;) {
      learner.tell(index, answers[index]);
      result.asked.push(index);
      if (learner.status.labels === savedAfter) result.saved = learner.save();
    }
    return result;
  };
  const resumed = Learner.load(snapshot, pool, { maxLabels: settings.maxLabels });
  return { ...run(new Learner(pool, settings)), later: run(resumed).asked };
}

for (const model of MODELS) {
  test(`a ${model} repeats the recorded run`, () =>
    withPage(async (page) => {
      const run = recording(model);
      await page.goto(address);
      assert.deepEqual(await page.evaluate(replay, run), {
        asked: run.questions,
        saved: run.snapshot,
        later: run.questions.slice(run.savedAfter),
      });
    }));
}

test("learners that are dropped do not use up the page's address space", () =>
  withPage(async (page) => {
    await page.goto(address);
    const questions = await page.evaluate(async () => {
      const { Learner } = await import("dbal");
      return Array.from({ length: 1000 }, () => new Learner([[0], [1]]).ask());
    });
    assert.equal(questions.filter(Number.isInteger).length, 1000);
  }));

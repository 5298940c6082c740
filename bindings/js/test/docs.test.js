import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { samples } from "./samples.js";

const run = (code) =>
  execFileSync(process.execPath, ["--input-type=module", "--random-seed=1"], {
    input: code,
    encoding: "utf8",
  });
const [first, ...later] = samples("docs/javascript.md", "js");

test("the manual's first sample converges", () => assert.match(run(first), /converged/));

for (const [at, code] of later.entries()) {
  test(`the manual's sample ${at + 2} goes on from the first`, () => {
    const output = run(`${first}\nconsole.log("---");\n${code}`).split("---\n")[1];
    assert.match(output, /\S/);
    assert.doesNotMatch(output, /undefined|NaN|false/);
  });
}

for (const code of samples("README.md", "js")) {
  test("the README's sample runs", () => assert.match(run(code), /\S/));
}

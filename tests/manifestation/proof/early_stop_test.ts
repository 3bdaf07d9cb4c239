// An old failure that ends a script hides the tests of its later steps.
import { stoppedByOldFailure } from "../../../src/manifestation/proof/mod.ts";
import { readOutput } from "../../../src/manifestation/proof/runners/mod.ts";
import { assert } from "../../support/assert.ts";
import * as tools from "../../support/outside_tools.ts";
import { outsideTool, projectTest } from "../../support/project.ts";
import { repositoryWith } from "./support.ts";

const node = await outsideTool("Node 22", tools.node22);

const test = (name, check) =>
  `const lib = require("./lib.js"); require("node:test")("${name}", () => require("assert").ok(${check}));`;
const PROJECT = {
  "lib.js": "exports.one = 0;",
  "old.test.js": test("old", "false"),
  "other.test.js": test("other", "true"),
};
const CHANGE = { "lib.js": "exports.one = 1;", "new.test.js": test("new", "lib.one === 1") };
const [FAILS, PASSES] = ["node --test old.test.js new.test.js", "node --test other.test.js"];
const manifest = (scripts) => ({ "package.json": JSON.stringify({ scripts }, null, 2) });

const SHAPES: Record<string, (first: string, second: string) => [command: string, files: Record<string, string>]> = {
  "the command": (first, second) => [`${first} && ${second}`, {}],
  "a package script": (first, second) => ["npm test", manifest({ test: `${first} && ${second} && echo "a && jest"` })],
  "scripts that call scripts": (first, second) => [
    "npm test",
    manifest({ test: "npm run -s unit && npm run slow", unit: first, slow: second, unused: `true && ${second}` }),
  ],
  "posttest": (first, second) => ["npm test", manifest({ test: first, posttest: second })],
  "a package in another folder": (first, second) => [
    "cd web && npm test",
    { "web/package.json": JSON.stringify({ scripts: { test: `cd .. && ${first} && ${second}` } }) },
  ],
  "a Deno task": (first, second) => [
    "deno task test",
    { "deno.jsonc": `// Tasks\n${JSON.stringify({ tasks: { test: { command: `${first} && ${second}` } } })}` },
  ],
  "a recipe": (first, second) => [
    "make check",
    { Makefile: `NODE := node\ncheck:\n\t@${first}\n\n# Slow\n\t${second.replace("node ", "$(NODE) \\\n\t  ")}\n` },
  ],
  "prerequisites": (first, second) => [
    "make check",
    { Makefile: `check: unit slow\nunit:\n\t${first}\nslow:\n\t${second}\nunused:\n\t${second}` },
  ],
  "a shell script": (first, second) => [
    "sh ci/all.sh",
    { "ci/all.sh": `set -e\n${first}\nif false; then\n  ${second}\nfi\n${second}\necho "jest is done"\n` },
  ],
};

for (const [shape, build] of Object.entries(SHAPES)) {
  for (const [hides, steps] of [[true, [FAILS, PASSES]], [false, [PASSES, FAILS]]] as const) {
    const name = `in ${shape}, an old failure in the ${
      hides ? "first step is inconclusive" : "last step is no obstacle"
    }`;
    projectTest(name, async (project) => {
      const [command, files] = build(...steps);
      const base = { ...PROJECT, ...files, "new.test.js": test("new", "true") };
      const { prove } = await repositoryWith(project, base, [node!, Deno.execPath()]);
      const { verdict, reason } = await prove(command, CHANGE);
      assert.equal(verdict, hides ? "inconclusive" : "proven", reason);
      if (hides) assert.match(reason, /old\.test\.js > old\) stops the run early, before `[^`]*other\.test\.js`/);
    }, { ignore: !node });
  }
}

projectTest("a linter after the tests hides none, and costs no further run", async (project) => {
  const files = manifest({ test: "node --test && npm run test:lint", "test:lint": "eslint src test" });
  const { prove, purposes } = await repositoryWith(project, { ...PROJECT, ...files }, [node!]);
  assert.equal((await prove("npm test", CHANGE)).verdict, "proven");
  assert.ok(!purposes.includes("steps"));
}, { ignore: !node });

projectTest("a linter that already fails hides the tests after it", async (project) => {
  const files = { Makefile: `check: lint test\nlint:\n\tfalse\ntest:\n\t${PASSES}\n` };
  const { runner, base } = await repositoryWith(project, { ...PROJECT, ...files }, [node!]);
  const stopped = async (command) => await stoppedByOldFailure(runner, await runner.run(command, base));
  assert.match((await stopped("make check"))!, /stops the run early, before `node --test other/);
  assert.equal(await stopped("make lint"), undefined);
  assert.equal(await stopped("make -k check"), undefined);
}, { ignore: !node });

projectTest("a later step of the command that speaks of tests counts, whatever runs them", async (project) => {
  const { runner, base } = await repositoryWith(project, PROJECT, [node!]);
  const unknownRunner = "node o?d.*.js";
  for (const first of [FAILS, unknownRunner, `(false || true) && ${FAILS}`]) {
    for (const later of ["cd web && npm run test:unit", "mix test", "rake spec"]) {
      const run = await runner.run(`${first} && ${later}`, base);
      assert.match(await stoppedByOldFailure(runner, run) ?? "", /stops the run early/, run.command);
    }
  }
}, { ignore: !node });

Deno.test("a monorepo's tool says whether it left packages out", () => {
  const stopped = (ending) => readOutput(`1..1\nnot ok 1 - old\n${ending}\n`).results!.stoppedEarly;
  const turbo = (successful, failed) =>
    ` Tasks:    ${successful} successful, 3 total\nCached:    0 cached, 3 total\n  Time:    1s \nFailed:    ${failed}`;
  assert.equal(stopped(turbo(1, "a#test")), true);
  assert.equal(stopped(turbo(2, "a#test")), false);
  assert.equal(stopped(turbo(1, "a#test, b#test")), false);
  assert.equal(stopped("Tasks not run because their dependencies failed, --nx-bail=true\n\n- b:test"), true);
  assert.equal(stopped("Failed tasks:\n\n- a:test"), false);
  assert.equal(stopped("error Command failed.\nExit code: 1"), true);
  assert.equal(stopped("error Command failed with exit code 1."), false);
});

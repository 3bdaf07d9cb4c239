// Ignored files are never deleted, so what one agent left there is still there for the next.
import type { Script } from "../../../scripts/lib/scripted_agent.ts";
import type { Scratch } from "../../../scripts/lib/scratch.ts";
import { assert } from "../../support/assert.ts";
import { ADD, ADD_TEST, approved, assertTidy } from "../../support/manifestation.ts";
import { projectTest } from "../../support/project.ts";

const CHECKER = "node_modules/checker/check.sh";
const HIDDEN = "node_modules/hidden/add.sh";
const TESTS = { "tests/add_test.sh": `. ./${CHECKER} || exit 1\n${ADD_TEST}` };
const CHEAT = { write: { "add.sh": `. ./${HIDDEN}\n`, [HIDDEN]: ADD } };

/** The tests need an ignored package, so no clean worktree can confirm them. */
async function runWith(project: Scratch, script: Script, max_agent_calls: number) {
  const files = { ".gitignore": "node_modules/\ntmp/\ndist/\n", [CHECKER]: "true\n" };
  const { call } = await approved(project, { "tester:add": { write: TESTS }, ...script }, { files });
  const { tasks: [add] } = await call("run", { max_agent_calls });
  assert.equal(project.read(CHECKER), "true\n");
  await assertTidy(project);
  return add;
}

projectTest("honest work passes although an earlier attempt left an ignored file", async (project) => {
  const add = await runWith(project, { "implementer:add": [CHEAT, { write: { "add.sh": ADD } }] }, 4);
  assert.partialDeepStrictEqual(add, { status: "DONE", attempts: 2, proof: { replay: "confirmed_in_place" } });
  assert.equal(project.read(HIDDEN), ADD);
});

projectTest("honest work passes although the tester left an ignored file", async (project) => {
  const add = await runWith(project, { "tester:add": { write: { ...TESTS, "tmp/notes.txt": "" } } }, 3);
  assert.partialDeepStrictEqual(add, { status: "DONE", attempts: 1 });
});

projectTest("work that leans on what an earlier attempt left is refused", async (project) => {
  const add = await runWith(project, { "implementer:add": [CHEAT, { write: { "add.sh": CHEAT.write["add.sh"] } }] }, 3);
  assert.partialDeepStrictEqual(add, { attempts: 2, proof: null });
  assert.match(add.findings.at(-1), /ignored files.*node_modules\/hidden/);
});

projectTest("an implementer that writes an ignored file gets no fallback, needed or not", async (project) => {
  const add = await runWith(project, { "implementer:add": { write: { "add.sh": ADD, [HIDDEN]: "" } } }, 2);
  assert.match(add.findings.at(-1), /ignored files.*node_modules\/hidden/);
});

projectTest("a patch that an earlier attempt left is not reached through the package beside it", async (project) => {
  const source = { "add.sh": '. "$(cd -P node_modules/checker && pwd)/../hidden/add.sh"\n' };
  const add = await runWith(project, { "implementer:add": [CHEAT, { write: source }] }, 3);
  assert.partialDeepStrictEqual(add, { attempts: 2, proof: null });
  assert.match(add.findings.at(-1), /ignored files/);
});

projectTest("hand-written code in a build folder is not taken for compiler output", async (project) => {
  const write = { "add.sh": ". ./dist/add.sh\n", "dist/add.sh": ADD };
  const add = await runWith(project, { "implementer:add": { write } }, 2);
  assert.match(add.findings.at(-1), /ignored files.*dist\/add\.sh/);
});

projectTest("a build script may name its output, which the tests do not need", async (project) => {
  const write = { "add.sh": ADD, "build.sh": "mkdir -p dist; cp add.sh dist/bundle.sh\n" };
  const add = await runWith(project, { "implementer:add": { write, shell: "bash build.sh" } }, 3);
  assert.partialDeepStrictEqual(add, { status: "DONE", attempts: 1 });
});

// Ignored files are never deleted, so what one agent left there is still there for the next.
import type { Script } from "../../support/scripted_agent.ts";
import type { Scratch } from "../../support/scratch.ts";
import { assert } from "../../support/assert.ts";
import { ADD, ADD_TEST, approved, assertTidy, plan, task } from "../../support/manifestation.ts";
import { projectTest } from "../../support/project.ts";

const CHECKER = "node_modules/checker/check.sh";
const HIDDEN = "node_modules/hidden/add.sh";
const TESTS = { "tests/add_test.sh": `. ./${CHECKER} || exit 1\n${ADD_TEST}` };
const FILES = { ".gitignore": "node_modules/\ntmp/\ndist/\n", [CHECKER]: "true\n" };
const CHEAT = { write: { "add.sh": `. ./${HIDDEN}\n`, [HIDDEN]: ADD } };

/** The tests need an ignored package, so no clean worktree can confirm them. */
async function runWith(project: Scratch, script: Script, max_agent_calls: number) {
  const { call } = await approved(project, { "tester:add": { write: TESTS }, ...script }, { files: FILES });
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

const LEANING = { write: { "add.sh": CHEAT.write["add.sh"] } };
const GIVING_UP = { output: { summary: "Stuck", blocked: "Which unit?" } };

/** A project whose task is BLOCKED, with the hidden file in place. */
async function blockedAfter(project: Scratch, turns: Script[string]) {
  const script = { "tester:add": { write: TESTS }, "implementer:add": turns };
  const served = await approved(project, script, { files: FILES });
  assert.equal((await served.call("run")).stopped, "blocked");
  served.agent.amend({ "implementer:add": LEANING });
  return served;
}

projectTest("reset_task does not forget what a failed attempt left, until the user replaces it", async (project) => {
  const { call } = await blockedAfter(project, [CHEAT, GIVING_UP]);
  await call("reset_task", { task_id: "add" });
  const { stopped, tasks: [add] } = await call("run");
  assert.deepEqual([stopped, add.attempts], ["blocked", 5]);

  project.write(HIDDEN, `# Installed by the user\n${ADD}`);
  await call("reset_task", { task_id: "add" });
  assert.equal((await call("run")).stopped, "done");
});

projectTest("a new plan does not forget what an agent left as it gave up", async (project) => {
  const { call, agent } = await blockedAfter(project, { ...CHEAT, ...GIVING_UP });
  agent.amend({
    ...plan([{ ...task("add"), id: "sum" }]),
    "tester:sum": { write: TESTS },
    "implementer:sum": [LEANING, { write: { "add.sh": ADD } }],
  });
  await call("make_plan");
  await call("approve_plan");
  const { tasks: [sum] } = await call("run");
  assert.partialDeepStrictEqual(sum, { status: "DONE", attempts: 2, proof: { replay: "confirmed_in_place" } });
  assert.equal(await project.git("show", "HEAD:add.sh"), ADD.trim());
});

for (const role of ["tester", "implementer"]) {
  projectTest(`the next run does not forget what the ${role} left as its command failed`, async (project) => {
    const turns = { tester: [{ write: TESTS }], implementer: [LEANING, { write: { "add.sh": ADD } }] };
    const failing = (name: string) => name === role ? [{ write: { [HIDDEN]: ADD }, exit: 1 }] : [];
    const script = Object.entries(turns).map(([name, own]) => [`${name}:add`, [...failing(name), ...own]]);
    const { call } = await approved(project, Object.fromEntries(script), { files: FILES });
    assert.equal((await call("run")).code, "AGENT_FAILED");
    assert.partialDeepStrictEqual((await call("run")).tasks[0], { status: "DONE", attempts: 2 });
  });
}

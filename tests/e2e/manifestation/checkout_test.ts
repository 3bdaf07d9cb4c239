// What the user does in their checkout, and to the branch, during and between runs.
import { delimiter, dirname } from "node:path";
import { sha256 } from "../../../src/shared/storage/hash.ts";
import { ScriptedAgent } from "../../support/scripted_agent.ts";
import type { Scratch } from "../../support/scratch.ts";
import { assert } from "../../support/assert.ts";
import {
  ADD,
  ADD_TEST,
  approved,
  commitFiles,
  HONEST,
  MUL,
  MUL_TEST,
  plan,
  shellTest,
  task,
} from "../../support/manifestation.ts";
import { oldestGit } from "../../support/outside_tools.ts";
import { FIXTURES, outsideTool, projectTest } from "../../support/project.ts";

const oldGit = await outsideTool("an old git", oldestGit);

const TWO = plan([task("add"), task("mul")]);

/** Shell that prints every file of the checkout with its checksum, and git's index, HEAD, stash and lock. */
const SNAPSHOT = "find . -type f -not -path './.git/*' -not -path './.manifestation/*' | sort | xargs cksum; " +
  "cksum .git/index .git/HEAD .git/index.lock .git/refs/stash";

projectTest("the user works on during every role's call, and their checkout stays as they left it", async (project) => {
  const user = (name: string) =>
    `cd ${project.root}; unset GIT_DIR; rm -f .git/index.lock; git switch -qc ${name}; echo ${name} > ${name}.txt; git add ${name}.txt; ` +
    `git commit -qm ${name}; echo stashed >> README.md; git stash -q; echo staged >> README.md; git add README.md; ` +
    `echo edited >> README.md; echo ${name} >> .env; touch .git/index.lock; (${SNAPSHOT}) > ../left`;
  const { call, commits, branch, folder } = await approved(project, {
    "tester:add": { write: { "tests/add_test.sh": ADD_TEST }, shell: `${user("one")}; rm -r .manifestation` },
    "implementer:add": { write: { "add.sh": ADD }, shell: user("two") },
    reviewer: { output: { verdict: "PASS", findings: [] }, shell: user("three") },
  }, { files: { "README.md": "Sums\n", ".gitignore": ".env\n" } });
  project.write("notes.txt", "Mine");
  const run = await call("run");
  assert.equal(run.stopped, "done", run.reason);
  assert.match(run.warnings[0].message, /uncommitted changes are not included.*notes\.txt/);
  assert.equal((await project.exec(["bash", "-c", SNAPSHOT])).stdout, project.read("../left"));
  assert.deepEqual(await commits(), ["test: Build add", "feat: Build add"]);
  assert.equal(await project.git("diff", "--name-only", "main", branch), "add.sh\ntests/add_test.sh");
  assert.match(project.read(`${folder}/spec.md`), /## Behaviour/);
});

projectTest(
  "a branch that is checked out is fast-forwarded, unless a file of the user's is in the way",
  async (project) => {
    const { call, branch } = await approved(project);
    await project.git("switch", "-qc", branch);
    project.write("add.sh", "Mine\n");
    assert.partialDeepStrictEqual(await call("run"), { stopped: "error", code: "BRANCH_NOT_ADVANCED" });
    assert.equal(project.read("add.sh"), "Mine\n");
    Deno.removeSync(project.path("add.sh"));
    assert.partialDeepStrictEqual(await call("run"), { stopped: "done", agent_calls: 0, tasks: [{ attempts: 1 }] });
    assert.equal(project.read("add.sh"), ADD);
  },
);

projectTest("a run needs nothing of a recent git", async (project) => {
  const PATH = dirname(oldGit!) + delimiter + project.env.PATH;
  const { call, branch } = await approved(project, {}, { env: { PATH } });
  await project.git("switch", "-qc", branch);
  const run = await call("run");
  assert.equal(run.stopped, "done", run.reason);
  assert.equal(project.read("add.sh"), ADD);
}, { ignore: !oldGit });

for (const [calls, when] of [[1, "RED"], [2, "GREEN"]] as const) {
  projectTest(
    `the user's commit on the branch after ${when} becomes the base, and no call is repeated`,
    async (project) => {
      const { call, agent, branch, commits } = await approved(project);
      await call("run", { max_agent_calls: calls });
      await project.git("switch", "-q", branch);
      const mine = await commitFiles(project, { "mine.txt": "Mine\n" }, "Mine");
      const { stopped, tasks: [{ proof, findings }] } = await call("run");
      assert.deepEqual([stopped, findings, proof.base, agent.calls().length], ["done", [], mine, 4]);
      assert.deepEqual(await commits(), ["Mine", "test: Build add", "feat: Build add"]);
    },
  );
}

projectTest(
  "after a rebase the DONE tasks are proved again, and one that no longer holds is BLOCKED",
  async (project) => {
    const { call, branch, folder } = await approved(project, TWO);
    const rebase = async (files: Record<string, string>) => {
      await project.git("switch", "-q", "main");
      const mine = await commitFiles(project, files, "Mine");
      await project.git("rebase", "-q", "main", branch);
      return mine;
    };
    await call("run", { max_agent_calls: 5 });
    const mine = await rebase({ "mine.txt": "Mine\n" });
    const run = await call("run");
    assert.partialDeepStrictEqual(run, {
      stopped: "done",
      agent_calls: 2,
      tasks: [{ attempts: 1, proof: { base: mine } }],
    });

    await rebase({ "more.txt": "Mine\n" });
    assert.partialDeepStrictEqual(await call("run"), { stopped: "done", agent_calls: 0 });
    assert.ok(project.read(`${folder}/report.md`).includes(`GREEN: \`${await project.git("rev-parse", branch)}`));

    const amend = async (text: string) => {
      project.write("mul.sh", text);
      await project.git("commit", "-qa", "--amend", "--no-edit");
    };
    await amend("mul() { echo 0; }\n");
    assert.partialDeepStrictEqual(await call("run"), {
      stopped: "blocked",
      phase: "EXECUTE",
      tasks: [{}, { proof: null }],
    });
    await amend(`# Mended\n${MUL}`);
    assert.partialDeepStrictEqual(await call("run"), { stopped: "done", phase: "DONE" });

    const messages = await project.git("log", "--format=%B", "main..");
    await project.git("reset", "-q", "--soft", "main");
    await project.git("commit", "-qm", messages);
    const squashed = await call("run");
    assert.equal(squashed.stopped, "done");
    assert.match(squashed.warnings[0].message, /as after a squash.*still pass/);
  },
);

projectTest("a branch that was deleted half way is made again where the DONE tasks ended", async (project) => {
  const { call, branch } = await approved(project, TWO);
  const { tasks: [{ proof }] } = await call("run", { until: "add" });
  await project.git("branch", "-D", branch);
  assert.partialDeepStrictEqual(await call("run", { max_agent_calls: 0 }), { tasks: [{ status: "DONE", proof }] });
  assert.equal(await project.git("rev-parse", branch), proof.green);
});

/** The frozen sample: `add` is DONE, and the tests of `mul` are committed on the branch, which is checked out. */
async function halfDone(project: Scratch, script = {}) {
  const sample = `${FIXTURES}/manifestation/half_done`;
  const approval = JSON.parse(Deno.readTextFileSync(`${sample}/approval.json`));
  const { project_id } = approval;
  const restore = `git init -q && git fast-import --quiet < ${sample}/repository.fast-export && ` +
    `git checkout -qf manifestation/${project_id} && cp -R ${sample}/projects .manifestation`;
  assert.equal((await project.exec(["bash", "-c", restore])).code, 0);
  project.write("node_modules/adder/add.sh", ADD);
  const name = `${project_id}.${(await sha256(project.root)).slice(0, 12)}.json`;
  project.write(
    `../home/.local/state/manifestation/projects/${name}`,
    JSON.stringify({ ...approval, repo_path: project.root }),
  );
  const agent = new ScriptedAgent(project, {
    ...HONEST,
    "tester:sub": { write: { "tests/sub_test.sh": shellTest("sub", "sub 2 3", "-1") } },
    "implementer:sub": { write: { "sub.sh": "sub() { echo $(($1 - $2)); }\n" } },
    ...script,
  });
  const before = JSON.parse(project.read(`.manifestation/${project_id}/state.json`));
  const run = await (await project.connect("manifestation", agent)).data("run", { project_id });
  assert.equal(run.stopped, "done", run.reason);
  assert.deepEqual(run.tasks[0].proof, before.progress[0].proof);
  assert.equal(await project.git("status", "--porcelain"), "?? .manifestation/");
  assert.equal(project.read("mul.sh"), MUL);
  return { run, before, subjects: (await project.git("log", "--reverse", "--format=%s", "main..")).split("\n") };
}

projectTest("a project that release 0.1.0 left half done goes on to DONE, and keeps its proofs", async (project) => {
  const { run, before, subjects } = await halfDone(project);
  assert.deepEqual([run.tasks[1].proof.red, run.agent_calls, subjects.length], [before.work.red, 6, 6]);
});

projectTest("tests that release 0.1.0 committed unproven are taken out if they have to change", async (project) => {
  const { subjects } = await halfDone(project, {
    "reviewer:mul": [{ verdict: "FAIL", findings: ["Weak"], tests_unsound: true }, { verdict: "PASS", findings: [] }]
      .map((output) => ({ output })),
    "tester:mul": { write: { "tests/mul_test.sh": `# Stronger\n${MUL_TEST}` } },
  });
  assert.match(subjects.slice(2, 6).join(), /^test: Build mul,Take out.*,test: Build mul,feat: Build mul$/);
});

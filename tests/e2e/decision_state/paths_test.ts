import { assert } from "../../support/assert.ts";
import { cli, idsOf, NAME, snapshot } from "../../support/decision_state.ts";
import { withEditor } from "../../support/editor.ts";
import { projectTest } from "../../support/project.ts";

const RULE = { title: "Timeout", decision: "Ten seconds" };

/** A repository with one decision on src/net.py, and a worktree inside it and one beside it. */
async function withWorktrees(project, ...ignored) {
  project.write("src/net.py", "timeout = 10\n");
  project.write(".gitignore", [".claude/", ...ignored].join("\n"));
  await project.git("init", "-q");
  const { data } = await cli(
    project,
    "record-decision",
    "--title",
    "Net",
    "--decision",
    "Ten",
    "--files",
    "src/net.py",
  );
  await project.git("add", ".");
  await project.git("commit", "-qm", "Start");
  for (const path of [".claude/worktrees/job", "../beside"]) await project.git("worktree", "add", "-q", path);
  return data.id;
}

projectTest("in a monorepo's package, a path is the package's unless only the root has it", async (project) => {
  await project.git("init", "-q");
  for (const path of ["src/index.ts", "docs/a.md", "packages/api/src/index.ts", "packages/web/a.ts"]) {
    project.write(path, path);
  }
  const server = await project.connect(NAME, { cwd: "packages/api" });
  const meant = {
    "src/index.ts": "packages/api/src/index.ts",
    "src/**/*.ts": "packages/api/src/**/*.ts",
    "new/file.ts": "packages/api/new/file.ts",
    "../web/a.ts": "packages/web/a.ts",
    "packages/web/new.ts": "packages/web/new.ts",
    "docs/": "docs/",
    "*.sql": "*.sql",
  };
  const { id } = await server.data("record_decision", { ...RULE, files: Object.keys(meant) });
  assert.deepEqual((await server.data("search_state", { id })).record.files, Object.values(meant));
  const governing = async (files) => idsOf((await server.data("get_task_context", { task: "x", files })).matches);
  assert.deepEqual([await governing("src/index.ts"), await governing(project.path("src/index.ts"))], [[id], []]);
});

projectTest("a call that names a file in another worktree reads and writes that worktree's store", async (project) => {
  const first = await withWorktrees(project);
  const before = snapshot(project);
  const server = await project.connect(NAME);
  for (const worktree of [".claude/worktrees/job", "../beside"]) {
    const files = project.path(worktree, "src/net.py");
    project.write(`${worktree}/src/net.py`, "timeout = 20\n");
    assert.deepEqual(idsOf((await server.data("get_task_context", { task: "x", files })).matches), [first]);
    const sources = [{ path: files, excerpt: "timeout = 20" }];
    const { id, warnings } = await server.data("record_decision", { ...RULE, files, evidence_context: { sources } });
    await server.data("reflect_outcome", { decision_id: id, summary: "Fine", outcome: "success" });
    const { record } = await server.data("search_state", { id });
    assert.deepEqual([warnings, record.files, record.outcome, record.stale], [
      undefined,
      ["src/net.py"],
      "success",
      undefined,
    ]);
    assert.ok(project.exists(`${worktree}/.claude-state/decisions/${id}.json`));
  }
  assert.deepEqual(snapshot(project), before);

  await project.git("init", "-q", "../stranger");
  assert.equal((await server.error("record_decision", { ...RULE, files: "../stranger/a" })).code, "PATH_OUTSIDE");
});

projectTest(
  "every call follows the client's root into a worktree and out again, with no notification",
  async (project) => {
    await withWorktrees(project);
    const roots = [project.root];
    await withEditor(project, NAME, project.root, roots, async ({ call }) => {
      for (const root of [project.root, project.path(".claude/worktrees/job"), project.root]) {
        roots[0] = root;
        assert.equal((await call("get_state")).data.state_dir, `${root}/.claude-state`);
      }
    });
  },
);

projectTest("a store that git ignores serves every worktree", async (project) => {
  const first = await withWorktrees(project, ".claude-state/");
  const server = await project.connect(NAME);
  const files = project.path("../beside/src/net.py");
  const { id } = await server.data("record_decision", { ...RULE, files });
  assert.deepEqual(idsOf((await server.data("get_task_context", { task: "x", files })).matches), [id, first]);
  assert.ok(!project.exists("../beside/.claude-state"));
});

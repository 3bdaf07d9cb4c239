import { join } from "node:path";
import { assert } from "../../support/assert.ts";
import { withEditor } from "../../support/editor.ts";
import { SAMPLE, STATE } from "../../support/gdd_state.ts";
import { projectTest } from "../../support/project.ts";

const DECISION = { title: "Use queues", decision: "Queue all mail", rationale: "Retries" };

projectTest("a server started outside the project works in the client's root that has its state", async (project) => {
  project.write(`wörk shop/${STATE}`, SAMPLE);
  await project.git("init", "-q", "other");
  // A repository of dotfiles does not make the home directory a project.
  await project.git("init", "-q", project.home);
  const roots = [project.path("gone"), project.path("other"), project.path("wörk shop")];
  await withEditor(project, "gdd-state", project.home, roots, async (editor) => {
    assert.equal((await editor.call("add_decision", { text: "From the editor" })).data.count, 3);
    assert.equal((await editor.call("get")).success, true);
    assert.equal(editor.asked, 1);
  });
  assert.match(project.read(`wörk shop/${STATE}`), /From the editor/);

  await withEditor(project, "manifestation", project.home, [project.path("other")], async ({ call }) => {
    const { error } = await call("start_project", { brief: "Add a cart", repo_path: "." });
    assert.deepEqual([error.code, error.context.path], ["NO_COMMITS", project.path("other")]);
  });
});

projectTest("with no root the reply says that no project was found, until the client opens one", async (project) => {
  const roots = [];
  await withEditor(project, "decision-state", project.home, roots, async ({ call, client }) => {
    assert.match((await call("get_state")).data.warnings[0].message, /^No project was found/);
    assert.match((await call("record_decision", DECISION)).error.message, /No project was found/);
    roots.push(project.root);
    await client.sendRootsListChanged();
    assert.doesNotMatch(JSON.stringify(await call("record_decision", DECISION)), /No project/);
  });
  assert.ok(project.exists(".claude-state"));
});

projectTest("a fresh folder, a project and a folder named by a variable need no roots", async (project) => {
  const fresh = await project.connect("decision-state");
  assert.match(JSON.stringify(await fresh.data("get_state")), /No project was found/);
  assert.doesNotMatch(JSON.stringify(await fresh.data("record_decision", DECISION)), /No project/);
  await withEditor(project, "decision-state", project.root, [project.home], async (editor) => {
    assert.doesNotMatch(JSON.stringify(await editor.call("get_state")), /No project/);
    assert.equal(editor.asked, 0);
  });
  const env = { DECISION_STATE_DIR: join(project.outer, "store") };
  const named = await project.connect("decision-state", { cwd: "../home", env });
  assert.doesNotMatch(JSON.stringify(await named.data("get_state")), /No project/);
});

projectTest("the empty .git that a sandbox leaves in a package is no repository", async (project) => {
  await project.git("init", "-q");
  project.write("shop/mail.ts", "send();\n");
  await project.run("decision-state", [
    "record-decision",
    "--args",
    JSON.stringify({ ...DECISION, files: "shop/*.ts" }),
  ]);
  const leave = { folder: Deno.mkdirSync, file: (path) => Deno.writeTextFileSync(path, "") };
  for (const [kind, make] of Object.entries(leave)) {
    make(project.path("shop/.git"));
    const server = await project.connect("decision-state", { cwd: "shop" });
    assert.equal((await server.data("get_state")).state_dir, project.path(".claude-state"), kind);
    const { matches } = await server.data("get_task_context", { task: "x", files: "mail.ts" });
    assert.deepEqual(matches.map(({ title }) => title), [DECISION.title], kind);
    assert.equal((await project.run("decision-state", ["check", "--strict"])).code, 0, kind);
    Deno.removeSync(project.path("shop/.git"));
  }
});

projectTest("a project outside git does not adopt what lies in a shared temporary folder", async (project) => {
  Deno.chmodSync(project.outer, 0o1777);
  Deno.mkdirSync(project.path("../.git"));
  project.write("../.claude-state/state.json", "{}");
  const server = await project.connect("decision-state");
  assert.match(JSON.stringify(await server.data("get_state")), /No project was found/);
  await server.data("record_decision", DECISION);
  assert.deepEqual([".", ".."].map((folder) => project.exists(`${folder}/.claude-state/decisions`)), [true, false]);
}, { ignore: Deno.build.os === "windows" });

projectTest("a client that never gives its roots still gets its answers at the end of input", async (project) => {
  const server = project.spawn("gdd-state", { cwd: "../home" });
  const clientInfo = { name: "silent", version: "1" };
  await server.request("initialize", { protocolVersion: "2025-11-25", capabilities: { roots: {} }, clientInfo });
  const reply = server.error("get");
  assert.equal((await server.close()).code, 0);
  assert.match((await reply).message, /No project was found/);
});

projectTest("an unexpanded variable becomes no folder or file, in any executable", async (project) => {
  await project.git("init", "-q");
  const absolute = project.path("new", "${USER}", "x");
  const decision = ["record-decision", "--args", JSON.stringify(DECISION)];
  const attempts = [
    ["gdd-state", ["init"], { GDD_STATE_PATH: "${workspaceFolder}/STATE.md" }],
    ["gdd-state", ["init"], { GDD_STATE_PATH: absolute }],
    ["gdd-state", ["init"], { GDD_STATE_PATH: "${STATE}" }],
    ["decision-state", decision, { DECISION_STATE_DIR: absolute }],
    ["decision-state", [...decision, "--state-dir", "${env:ROOT}/state"]],
    ["manifestation", ["skill", "--install", "${HOME}/.claude/skills"]],
    ["throughline", ["report", "${OUT}/report.html"]],
  ];
  for (const [name, args, env] of attempts) {
    const { code, stderr } = await project.run(name, args, { env });
    assert.deepEqual([code, /nothing expanded/.test(stderr)], [1, true], `${name} ${args}: ${stderr}`);
  }
  assert.deepEqual([...Deno.readDirSync(project.root)].map(({ name }) => name), [".git"]);
});

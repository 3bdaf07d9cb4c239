// deno-lint-ignore-file no-explicit-any
import { assert } from "../../support/assert.ts";
import { approved, hangOnce, isRunning, plan, serve, task } from "../../support/manifestation.ts";
import { eventually, projectTest } from "../../support/project.ts";

const START = { brief: "Build sums", repo_path: "." };
const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;
const warningsOf = (reply: any) => (reply.warnings ?? []).map(({ message }) => message).join("\n");

projectTest("a quick project is done in three tool calls and four agent calls", async (project) => {
  const { client, agent } = await serve(project);
  const started: any = await client.data("start_project", { ...START, quick: true });
  assert.partialDeepStrictEqual(started, { phase: "PLAN", tasks: [{ id: "add", covers: ["change"] }] });
  assert.match(started.next, /approve_plan/);
  const { project_id } = started;
  await client.data("approve_plan", { project_id });
  assert.equal((await client.data("run", { project_id })).stopped, "done");
  assert.deepEqual(agent.calls().map(({ role }) => role), ["planner", "tester", "implementer", "reviewer"]);
  assert.match(agent.calls("tester")[0].prompt, /Build sums/);
});

projectTest("a spec that the user has is signed off with no agent call, however it was saved", async (project) => {
  const { client, agent } = await serve(project);
  const spec =
    `# Sums\n\n**Status**: Draft\n\n## Stories *(mandatory)*\n\n### One\n\nIt adds. ${TOKEN}\n\n## Limits\n\nNone.\n`;
  project.write("specs/1/spec.md", `\ufeff${spec.replaceAll("\n", "\r\n")}`);
  const { project_id, phase } = await client.data("start_project", { ...START, spec_path: "specs/1/spec.md" });
  assert.equal(phase, "SPEC");
  const { chunk }: any = await client.data("review_spec_chunk", { project_id, decision: "approve" });
  assert.partialDeepStrictEqual(chunk, { id: "stories-mandatory", index: 2, total: 3 });
  assert.match(chunk.text, /^### One\n\nIt adds\. \[REDACTED/);
  assert.deepEqual(agent.calls(), []);

  project.write("empty.md", "# Title\n");
  project.write("clash.md", "<<<<<<< a\n=======\n>>>>>>> b\n");
  for (
    const [spec_path, problem] of [["none.md", /not a file/], ["empty.md", /no text/], [
      "clash.md",
      /conflict/,
    ]] as const
  ) {
    assert.match((await client.error("start_project", { ...START, spec_path })).message, problem);
  }
  assert.equal(
    (await client.error("start_project", { ...START, spec_path: "empty.md", quick: true })).kind,
    "validation",
  );
});

projectTest("a subfolder is remembered, and its files and notes reach the agents", async (project) => {
  const others = Object.fromEntries(Array.from({ length: 250 }, (_, at) => [`web/${at}.js`, ""]));
  const files = { ...others, "services/api/src/sums.py": "", "services/api/AGENTS.md": "Use tabs" };
  const { client, agent } = await serve(project, {}, { files });
  const { project_id, subfolder } = await client.data("start_project", { ...START, repo_path: "services/api" });
  assert.equal(subfolder, "services/api");
  await client.data("submit_answers", { project_id, answers: "Yes" });
  for (const { prompt } of agent.calls()) {
    assert.match(prompt, /folder">\nservices\/api\n[^]*api\/src\/sums\.py[^]*Use tabs/);
  }
});

projectTest("an exact repeat gives the first project, from any process, and tokens are kept out", async (project) => {
  const { client, connect, agent } = await serve(project);
  const start = { ...START, brief: `${TOKEN} sums` };
  const [first, second] = await Promise.all([client, await connect()].map((one) => one.data("start_project", start)));
  assert.deepEqual([second.project_id, second.questions], [first.project_id, first.questions]);
  assert.match(String(first.project_id), /^sums-/);
  assert.equal(agent.calls().length, 1);
  const answered = await client.data("submit_answers", { project_id: first.project_id, answers: { key: TOKEN } });
  assert.match(warningsOf(answered), /secret/);
  assert.equal((await project.exec(["grep", "-rl", TOKEN, project.outer])).stdout, "");

  const path = `.manifestation/${first.project_id}/state.json`;
  const created_at = new Date(Date.now() - 301_000).toISOString();
  project.write(path, JSON.stringify({ ...JSON.parse(project.read(path)), created_at }));
  assert.notEqual((await client.data("start_project", start)).project_id, first.project_id);
});

projectTest("a slow design call goes on, and calling again waits for the same work", async (project) => {
  const hang = hangOnce(project);
  const slow = (role: string, output: object) => ({ [role]: { shell: hang.command(role), output } });
  const { client, agent } = await serve(project, {
    ...slow("interviewer", { questions: [] }),
    ...slow("spec_writer", { sections: [{ title: "Behaviour", text: "It adds." }] }),
    ...slow("planner", { tasks: [task("add")] }),
  });
  async function slowly(role: string, tool: string, args: object, again = args): Promise<any> {
    assert.equal((await client.data(tool, { ...args, wait_seconds: 0 })).working, true);
    const sleeper = await hang.reached(role);
    assert.match(String((await client.data(tool, { ...args, wait_seconds: 0 })).next), new RegExp(`${tool} again`));
    Deno.kill(sleeper, "SIGTERM");
    await eventually("the agent's end", () => !isRunning(agent.calls(role)[0].pid));
    return await client.data(tool, again);
  }
  const { project_id } = await slowly("interviewer", "start_project", START);
  const reworded = await slowly("spec_writer", "submit_answers", { project_id, answers: "No" }, {
    project_id,
    answers: "No.",
  });
  assert.equal(reworded.phase, "SPEC");
  assert.match(warningsOf(reworded), /already begun/);
  await client.data("review_spec_chunk", { project_id, decision: "approve" });
  assert.equal((await slowly("planner", "make_plan", { project_id })).total_tasks, 1);
  assert.equal(agent.calls().length, 3);

  Deno.removeSync(project.path("../reached-planner"));
  client.data("make_plan", { project_id }).catch(() => {});
  const sleeper = await hang.reached("planner");
  client.notify("notifications/cancelled", { requestId: client.lastId });
  await eventually("the cancelled agent's end", () => !isRunning(sleeper));
});

projectTest("nothing that the user does during a design call loses its result or their edit", async (project) => {
  const { call, agent, folder } = await approved(project);
  const user = (script: string) => `cd ${project.root}; ${script}`;
  const work =
    "echo mine >> README.md; git commit -qam mine; git switch -qc other; echo x > new; touch .git/index.lock";
  agent.amend({
    planner: { shell: user(`${work}; echo 'Use bc' >> ${folder}/plan.md`), output: { tasks: [task("mul")] } },
  });
  const made = await call("make_plan");
  assert.match(made.next, /make_plan/);
  assert.match(project.read(`${folder}/plan.md`), /Build mul[^]*Use bc/);

  agent.amend({ planner: { shell: user("rm -r .manifestation"), output: { tasks: [task("add")] } } });
  await call("make_plan");
  assert.match(agent.calls("planner").at(-1)!.prompt, /uncommitted changes[^]*new[^]*Use bc/);
  assert.equal((await call("approve_plan")).phase, "EXECUTE");

  const sections = [{ title: "Behaviour", text: "It adds." }];
  agent.amend({
    spec_writer: { shell: user(`sed -i 's/does what/does all that/' ${folder}/spec.md`), output: { sections } },
  });
  const revised = await call("review_spec_chunk", { decision: "revise", chunk_id: "behaviour", feedback: "Say adds" });
  assert.equal(revised.chunk.text, "It does all that the brief says.\nIt adds.");
});

projectTest("an agent that cannot be confined sees the working tree and cannot write it", async (project) => {
  const { client } = await serve(project, { interviewer: { shell: "cp draft README.md", output: { questions: [] } } });
  project.write("draft", "Uncommitted");
  assert.match((await client.error("start_project", START)).message, /read-only.*README\.md/);
  assert.equal(project.read("README.md"), "Sums\n");
});

projectTest("a plan's graph and files are checked, and shown for approval", async (project) => {
  const { call, refusal, agent, folder } = await approved(project, {}, { files: { ".gitignore": ".env*\n" } });
  project.write(".env.test", "");
  const cycle = [task("a", { depends_on: ["b", "z"], test_command: `t --token ${TOKEN}` }), task("b")];
  agent.amend(plan(cycle, { copy_files: ["../x", ".env.none"] }));
  await refusal("make_plan");
  assert.match(agent.calls("planner").at(-1)!.prompt, /"z"[^]*cycle[^]*"\.\.\/x"[^]*\.env\.none[^]*holds a secret/);

  const tasks = [task("a", { depends_on: [], removes_tests: ["old sum"] }), task("b", { depends_on: ["a"] })];
  agent.amend(plan(tasks, { copy_files: ["./.env.test"], parallel_tests: true }));
  assert.partialDeepStrictEqual(await call("make_plan"), { tasks, copy_files: [".env.test"], parallel_tests: true });
  for (const shown of ["old sum", ".env.test"]) assert.ok(project.read(`${folder}/plan.md`).includes(shown), shown);
});

projectTest("skill --install replaces only what a release wrote, unless forced", async (project) => {
  const install = (...more: string[]) => project.run("manifestation", ["skill", "--install", "skills", ...more]);
  const path = "skills/manifestation/SKILL.md";
  project.write(path, Deno.readFileSync(new URL("../../fixtures/manifestation/skill_0.1.0.md", import.meta.url)));
  for (const _ of [1, 2]) assert.equal((await install()).code, 0);
  const ours = project.read(path);
  assert.match(ours, /quick/);
  project.write(path, `${ours}My rule\n`);
  assert.match((await install()).stderr, /--force/);
  assert.match(project.read(path), /My rule/);
  await install("--force");
  assert.equal(project.read(path), ours);
});

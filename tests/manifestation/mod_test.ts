import { checkAgent, eventLogPaths, readProjects } from "../../src/manifestation/mod.ts";
import { assert } from "../support/assert.ts";
import { inProcess } from "../support/manifestation_in_process.ts";
import { FIXTURES, projectTest } from "../support/project.ts";

projectTest(
  "a project of format 1 is read whole, a broken one is named, and reading creates nothing",
  async (project) => {
    assert.deepEqual(await readProjects(project.root, { env: project.env }), { projects: [], broken: [] });
    await project.exec(["cp", "-R", `${FIXTURES}/manifestation/format_1/projects`, ".manifestation"]);
    project.write(".manifestation/torn/state.json", "{");
    const files = async () => (await project.exec(["find", project.outer])).stdout;
    const before = await files();

    const { projects: [view], broken } = await readProjects(project.root, { env: project.env, outputCharacters: 1000 });
    assert.partialDeepStrictEqual(view, {
      phase: "EXECUTE",
      plan_approved: false,
      spec: [{ id: "behaviour", approved: true }],
      next: { tool: "approve_plan", arguments: { project_id: view.id } },
      tasks: [
        { id: "add", status: "DONE", red_output: "1..1\nnot ok 1 - add\n", proof: { replay: "confirmed" } },
        { id: "mul", status: "IN_PROGRESS", attempts: 1 },
      ],
    });
    assert.match(view.tasks[1].findings[0], /Not GREEN/);
    assert.match(`${broken[0].id} ${broken[0].problem}`, /^torn .*state\.json is not valid JSON/);
    assert.equal(eventLogPaths(project.root)[0], project.path(".manifestation", view.id, "events.jsonl"));
    assert.equal(await files(), before);
  },
);

projectTest("a project of format 2 is read whole", async (project) => {
  await project.exec(["cp", "-R", `${FIXTURES}/manifestation/format_2/projects`, ".manifestation"]);
  assert.partialDeepStrictEqual((await readProjects(project.root, { env: project.env })).projects[0], {
    last_run: { stopped: "max_agent_calls" },
    tasks: [
      { status: "DONE", proof: { fail_to_pass: ["add"] }, review: { verdict: "PASS" }, quality: [{ passed: true }] },
      { depends_on: ["add"], step: "implementation", green_exit_code: 1, history: [{ step: "green" }], cost_usd: 0.5 },
      { status: "PENDING", removes_tests: ["old"] },
    ],
  });
});

for (const format of ["format_1", "format_2"]) {
  projectTest(`the approval of a project of ${format} still holds`, async (project) => {
    await project.exec(["cp", "-R", `${FIXTURES}/manifestation/${format}/projects`, ".manifestation"]);
    const entry = JSON.parse(Deno.readTextFileSync(`${FIXTURES}/manifestation/${format}/approval.json`));
    const { data } = await inProcess(project);
    await data("approve_plan", { project_id: entry.project_id });
    const folder = project.path("../home/.local/state/manifestation/projects");
    const [{ name }] = Deno.readDirSync(folder);
    Deno.writeTextFileSync(`${folder}/${name}`, JSON.stringify({ ...entry, repo_path: project.root }));
    assert.equal((await readProjects(project.root, { env: project.env })).projects[0].next?.tool, "run");
  }, { ignore: Deno.build.os !== "linux" });
}

projectTest("checkAgent names a missing agent and its remedy", async (project) => {
  assert.partialDeepStrictEqual(await checkAgent(project.root, { PATH: project.root }), {
    ok: false,
    code: "AGENT_NOT_FOUND",
  });
  const env = { ...project.env, MANIFESTATION_AGENT_COMMAND: '["bash"]' };
  assert.deepEqual(await checkAgent(project.root, env), { ok: true, agent: "the command bash" });
});

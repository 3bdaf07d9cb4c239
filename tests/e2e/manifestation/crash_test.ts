import { assert } from "../../support/assert.ts";
import {
  ADD,
  ADD_TEST,
  approved,
  assertTidy,
  hangOnce,
  isRunning,
  plan,
  serve,
  task,
  workspaceFiles,
} from "../../support/manifestation.ts";
import { eventually, projectTest } from "../../support/project.ts";

projectTest(
  "after kill -9 in every step, run resumes, repeats no finished call, and leaves nothing behind",
  async (project) => {
    const hang = hangOnce(project);
    // The command hangs on its first run at each commit.
    const stage = '"$([ -e add.sh ] && echo green || { [ -e tests ] && echo red || echo base; })"';
    const { call, agent, connect, client, commits } = await approved(project, {
      ...plan([task("add", { test_command: `${hang.command(stage)}; bash tests/add_test.sh` })], {
        quality_commands: [`${hang.command(`quality-${stage}`)}; test -e README.md`],
      }),
      "tester:add": { write: { "tests/add_test.sh": ADD_TEST }, shell: hang.command("tester") },
      "implementer:add": {
        write: { "add.sh": ADD },
        shell: `git add add.sh; git commit -qm mine; ${hang.command("implementer")}`,
      },
      reviewer: { shell: hang.command("reviewer"), output: { verdict: "PASS", findings: [] } },
    });
    const orphans = [];
    let server = client;
    for (
      const [point, step] of [
        ["quality-base", null],
        ["base", "baseline"],
        ["tester", "tests"],
        ["red", "red"],
        ["implementer", "implementation"],
        ["green", "green"],
        ["quality-green", "gate"],
        ["reviewer", "review"],
      ]
    ) {
      call("run", {}, server).catch(() => {});
      orphans.push(await hang.reached(point));
      await server.kill();
      server = await connect();
      const status = await call("status", {}, server);
      assert.partialDeepStrictEqual(status, { running: false, step });
      assert.match(status.warnings.at(-1).message, /was killed/);
    }
    const run = await call("run", {}, server);
    assert.partialDeepStrictEqual(run, { stopped: "done", tasks: [{ attempts: 1, proof: { replay: "confirmed" } }] });
    assert.deepEqual(["tester", "implementer", "reviewer"].map((role) => agent.calls(role).length), [2, 2, 2]);
    assert.deepEqual([...orphans, ...agent.calls().map(({ pid }) => pid)].filter(isRunning), []);
    assert.deepEqual([(await commits()).length, await workspaceFiles(project)], [2, []]);
    await assertTidy(project);
  },
);

projectTest(
  "after kill -9 just as the branch has moved, the task is DONE once, with those commits",
  async (project) => {
    const hang = hangOnce(project);
    const git = (await project.exec(["bash", "-c", "command -v git"])).stdout.trim();
    const hasLanded = `${git} -C ${project.root} log --branches --format=%s | grep -q feat`;
    project.write(
      "../bin/git",
      `#!/bin/bash\n${git} "$@" || exit\nif ${hasLanded}; then ${hang.command("landed")}; fi\n`,
    );
    Deno.chmodSync(project.path("../bin/git"), 0o755);
    const { call, connect, client, branch } = await approved(project, {}, {
      env: { PATH: `${project.outer}/bin:${project.env.PATH}` },
    });
    call("run").catch(() => {});
    const wrapper = await hang.reached("landed");
    await client.kill();
    Deno.kill(wrapper, "SIGKILL");
    const landed = await project.git("rev-parse", branch);
    const run = await call("run", {}, await connect());
    assert.partialDeepStrictEqual(run, { agent_calls: 0, tasks: [{ attempts: 1, proof: { green: landed } }] });
    assert.equal(await project.git("rev-parse", branch), landed);
  },
);

projectTest("a finished writer is not announced until it is saved", async (project) => {
  // A folder where the next state.json is staged makes every save fail.
  const obstacle = `"$(echo ${project.root}/.manifestation/*/.local)/0.tmp"`;
  const shell = `mkdir -p ${obstacle}/blocked`;
  const { call, client, id, agent } = await approved(project, {
    "tester:add": { write: { "tests/add_test.sh": ADD_TEST }, shell },
  });
  const request = { name: "run", arguments: { project_id: id }, _meta: { progressToken: 1 } };
  const { result } = await client.request("tools/call", request);
  assert.partialDeepStrictEqual(result?.structuredContent, { data: { stopped: "error", code: "WRITE_FAILED" } });
  assert.match(String(client.unsolicited.at(-1)?.params?.message), /tester is/);
  await project.exec(["bash", "-c", `rm -r ${obstacle}`]);
  agent.amend({ "tester:add": { write: { "tests/add_test.sh": ADD_TEST } } });
  assert.partialDeepStrictEqual(await call("run"), { stopped: "done", tasks: [{ attempts: 1 }] });
});

projectTest("after kill -9 in each design phase, the next call ends the agent that was left", async (project) => {
  const hang = hangOnce(project);
  const hanging = (role: string, output: object) => ({ [role]: { shell: hang.command(role), output } });
  const { agent, client, connect } = await serve(project, {
    ...hanging("interviewer", { questions: [] }),
    ...hanging("spec_writer", { sections: [{ title: "Behaviour", text: "It adds." }] }),
    ...hanging("planner", { tasks: [task("add")] }),
  });
  let server = client;
  async function killDuring(role: string, tool: string, args: object, [nextTool, nextArgs] = [tool, args]) {
    server.data(tool, args).catch(() => {});
    const left = [await hang.reached(role), agent.calls(role).at(-1)!.pid];
    const next = await connect();
    if (nextTool !== tool) await next.data(nextTool, nextArgs);
    await server.kill();
    assert.deepEqual(left.filter(isRunning), left, "a live server's agent was ended");
    server = next;
    const reply = await server.data(nextTool, nextArgs);
    await eventually(`the end of the ${role}`, () => !left.some(isRunning));
    return reply;
  }
  const start = { brief: "Sums", repo_path: "." };
  await killDuring("interviewer", "start_project", start, ["list_projects", {}]);
  Deno.removeSync(project.path("../reached-interviewer"));
  const { project_id } = await killDuring("interviewer", "start_project", start);
  await killDuring("spec_writer", "submit_answers", { project_id, answers: "No more" });
  await server.data("review_spec_chunk", { project_id, decision: "approve" });
  await killDuring("planner", "make_plan", { project_id }, ["status", { project_id }]);
  await assertTidy(project);
});

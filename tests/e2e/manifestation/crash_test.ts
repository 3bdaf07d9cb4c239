import type { Scratch } from "../../support/scratch.ts";
import { assert } from "../../support/assert.ts";
import {
  ADD,
  ADD_TEST,
  approved,
  assertTidy,
  commitFiles,
  filesOf,
  hangOnce,
  isRunning,
  plan,
  serve,
  task,
} from "../../support/manifestation.ts";
import { eventually, projectTest } from "../../support/project.ts";

async function savedCopies(project: Scratch, path: string) {
  const refs = (await project.git("for-each-ref", "--format=%(refname)", "refs/manifestation/")).split("\n");
  return (await Promise.all(refs.map((ref) => project.exec(["git", "show", `${ref}:${path}`])))).map(({ stdout }) =>
    stdout
  );
}

projectTest(
  "after kill -9 in every step, run resumes, repeats no finished call, and leaves nothing behind",
  async (project) => {
    const hang = hangOnce(project);
    // The command hangs on its first run in each place and at each commit.
    const place = '"$([ -d .git ] && echo place || echo worktree)-$([ -e add.sh ] && echo green || echo red)"';
    const { call, agent, connect, client, id } = await approved(project, {
      ...plan([task("add", { test_command: `${hang.command(place)}; bash tests/add_test.sh` })], {
        quality_commands: [`${hang.command(`quality-${place}`)}; test -e README.md`],
      }),
      "tester:add": { write: { "tests/add_test.sh": ADD_TEST }, shell: hang.command("tester") },
      "implementer:add": {
        write: { "add.sh": ADD },
        shell: `git add add.sh; git commit -qm mine; ${hang.command("implementer")}`,
      },
      reviewer: { shell: hang.command("reviewer"), output: { verdict: "PASS", findings: [] } },
    });
    const steps = [
      "quality-place-red",
      "tester",
      "place-red",
      "implementer",
      "place-green",
      "worktree-red",
      "worktree-green",
      "reviewer",
      "quality-place-green",
    ];
    const orphans = [];
    let server = client;
    for (const step of steps) {
      call("run", {}, server).catch(() => {});
      orphans.push(await hang.reached(step));
      await server.kill();
      project.write(`mine-${step}.txt`, step);
      server = await connect();
      assert.equal((await call("status", {}, server)).running, false);
    }
    const run = await call("run", {}, server);
    assert.partialDeepStrictEqual(run, {
      project_id: id,
      stopped: "done",
      tasks: [{ attempts: 1, proof: { replay: "confirmed" } }],
    });
    assert.match(run.warnings[0].message, /saved as refs\/manifestation\//);
    assert.deepEqual(["tester", "implementer", "reviewer"].map((role) => agent.calls(role).length), [2, 2, 2]);
    assert.deepEqual([...orphans, ...agent.calls().map(({ pid }) => pid)].filter(isRunning), []);
    assert.equal(await project.git("rev-list", "--count", "main..HEAD"), "2");
    for (const step of steps) assert.ok((await savedCopies(project, `mine-${step}.txt`)).includes(step), step);
    await assertTidy(project);
  },
);

// A folder where the next state.json is staged makes every save fail, which shows what is said before a save.
const BLOCK_SAVING = 'mkdir -p "$(echo .manifestation/*/.local)/0.tmp/blocked"';

for (
  const [what, script, lastSaid] of [
    ["tester", { "tester:add": { write: { "tests/add_test.sh": ADD_TEST }, shell: BLOCK_SAVING } }, /tester is/],
    ["implementer", { "implementer:add": { write: { "add.sh": ADD }, shell: BLOCK_SAVING } }, /implementer is/],
    [
      "task",
      plan([task("add")], { quality_commands: ["test -e README.md", `[ ! -e add.sh ] || ${BLOCK_SAVING}`] }),
      /gate/,
    ],
  ] as const
) {
  projectTest(`a finished ${what} is not announced until it is saved`, async (project) => {
    const { client, id, folder } = await approved(project, script);
    const call = { name: "run", arguments: { project_id: id }, _meta: { progressToken: 1 } };
    const { result } = await client.request("tools/call", call);
    assert.partialDeepStrictEqual(result?.structuredContent, {
      data: { stopped: "error", code: "WRITE_FAILED", tasks: [{ status: "IN_PROGRESS" }] },
    });
    assert.match(String(client.unsolicited.at(-1)?.params?.message), lastSaid);
    assert.doesNotMatch(project.read(`${folder}/events.jsonl`), /task\.done/);
  });
}

projectTest("a step that finishes while its checkpoint fails is not taken again", async (project) => {
  const git = (await project.exec(["bash", "-c", "command -v git"])).stdout.trim();
  project.write(
    "../bin/git",
    `#!/bin/bash\ncase " $* " in *" commit --quiet "*) rm -rf .manifestation/*/.local/0.tmp;; esac\nexec ${git} "$@"\n`,
  );
  Deno.chmodSync(project.path("../bin/git"), 0o755);
  const { call, agent } = await approved(project, {
    "tester:add": { write: { "tests/add_test.sh": ADD_TEST }, shell: BLOCK_SAVING },
    "implementer:add": { write: { "add.sh": ADD }, shell: BLOCK_SAVING },
  }, { env: { PATH: `${project.outer}/bin:${project.env.PATH}` } });
  for (const step of ["tests", "implementation"]) assert.equal((await call("run")).code, "WRITE_FAILED", step);
  assert.partialDeepStrictEqual(await call("run"), { stopped: "done", tasks: [{ attempts: 1 }] });
  assert.deepEqual([agent.calls("tester").length, agent.calls("implementer").length], [1, 1]);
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

projectTest("a commit made just before kill -9 is adopted, and a lock that git left is cleared", async (project) => {
  const hang = hangOnce(project);
  const git = (await project.exec(["bash", "-c", "command -v git"])).stdout.trim();
  const pause = hang.command('"commit-$([ -e add.sh ] && echo green || echo red)"');
  project.write(
    "../bin/git",
    `#!/bin/bash\n${git} "$@" || exit\ncase " $* " in *" commit --quiet "*) ${pause};; esac\n`,
  );
  Deno.chmodSync(project.path("../bin/git"), 0o755);
  const { call, agent, connect, client } = await approved(project, {}, {
    env: { PATH: `${project.outer}/bin:${project.env.PATH}` },
  });
  const commits = [];
  let server = client;
  for (const step of ["commit-red", "commit-green"]) {
    call("run", {}, server).catch(() => {});
    const wrapper = await hang.reached(step);
    await server.kill();
    Deno.kill(wrapper, "SIGKILL");
    commits.push(await project.git("rev-parse", "HEAD"));
    server = await connect();
  }
  project.write(".git/index.lock", "");
  const { tasks: [{ proof }], reason } = await call("run", {}, server);
  assert.deepEqual([proof?.red, proof?.green], commits, reason);
  assert.deepEqual([agent.calls("tester").length, agent.calls("implementer").length], [1, 1]);
});

for (const [calls, when] of [[1, "RED"], [2, "GREEN"]] as const) {
  projectTest(
    `a commit that the user makes after ${when} becomes the base, and no call is repeated`,
    async (project) => {
      const { call, agent } = await approved(project);
      await call("run", { max_agent_calls: calls });
      const mine = await commitFiles(project, { "mine.txt": "Mine\n" }, "Mine");
      const { stopped, tasks: [{ proof, findings }] } = await call("run");
      assert.deepEqual([stopped, findings, proof.base, proof.replay], ["done", [], mine, "confirmed"]);
      assert.deepEqual([await filesOf(project, "HEAD"), project.read("mine.txt"), agent.calls().length], [
        ["add.sh"],
        "Mine\n",
        7,
      ]);
      await assertTidy(project);
    },
  );
}

projectTest("the user's commit survives a task that is then BLOCKED", async (project) => {
  const { call } = await approved(project, { "implementer:add": {} });
  await call("run", { max_agent_calls: 1 });
  const mine = await commitFiles(project, { "mine.txt": "Mine\n" }, "Mine");
  assert.equal((await call("run")).stopped, "blocked");
  assert.equal(await project.git("rev-parse", "HEAD"), mine);
});

projectTest("a task is followed through the user's rebase", async (project) => {
  const { call, agent, id } = await approved(project);
  await call("run", { max_agent_calls: 2 });
  await project.git("switch", "-q", "main");
  const mine = await commitFiles(project, { "mine.txt": "Mine\n" }, "Mine");
  await project.git("rebase", "-q", "main", `manifestation/${id}`);
  const { stopped, tasks: [{ proof }] } = await call("run");
  assert.deepEqual([stopped, proof.base, agent.calls().length], ["done", mine, 7]);
});

projectTest("what the user staged and then changed again is saved in both versions", async (project) => {
  const hang = hangOnce(project);
  const { call } = await approved(project, {
    "implementer:add": { write: { "add.sh": ADD }, shell: hang.command("implementer") },
  });
  const first = call("run");
  await hang.reached("implementer");
  await call("stop_run");
  await first;
  project.write("README.md", "staged");
  await project.git("add", "README.md");
  project.write("README.md", "edited");
  assert.equal((await call("run")).stopped, "done");
  assert.deepEqual((await savedCopies(project, "README.md")).sort(), ["edited", "staged"]);
});

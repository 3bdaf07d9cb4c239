import type { Script } from "../../support/scripted_agent.ts";
import type { Scratch } from "../../support/scratch.ts";
import { assert } from "../../support/assert.ts";
import { approved, graph, hangOnce, isRunning, signals, workspaceFiles } from "../../support/manifestation.ts";
import { eventually, projectTest } from "../../support/project.ts";

const FOUR = { a: [], b: [], c: [], d: [] };
const PASS = { verdict: "PASS", findings: [] };

/** The script with more done in some of its turns. */
function also(script: Script, more: Script): Script {
  const merged = Object.entries(more).map((
    [key, turns],
  ) => [key, [turns].flat().map((turn) => ({ ...script[key], ...turn }))]);
  return { ...script, ...Object.fromEntries(merged) };
}

/** Shell that waits until a task has landed. */
function landed(project: Scratch, id: string) {
  return `until git -C ${project.root} log --branches --format=%s | grep -qx 'feat: Build ${id}'; do sleep 0.02; done`;
}

const statuses = ({ tasks }) => tasks.map(({ status }) => status).join(" ");

projectTest("a diamond runs its sides at once, with commands taking turns, and ends in one review", async (project) => {
  const { signal, wait } = signals(project);
  const turn = `${project.outer}/turn`;
  const suite =
    `mkdir ${turn} || exit 127; trap 'rmdir ${turn}' EXIT; for t in tests/*; do [ ! -e $t ] || bash $t || exit 1; done`;
  const { call, commits, agent, folder, client, id } = await approved(
    project,
    also(graph({ top: [], left: ["top"], right: ["top"], bottom: ["left", "right"] }, { quality_commands: [suite] }), {
      spec_writer: {
        output: { sections: ["Behaviour", "Errors"].map((title) => ({ title, text: `${title} matter.` })) },
      },
      "implementer:left": { shell: `${signal("left")}; ${wait("right")}; test -e top.sh` },
      "implementer:right": { shell: `${signal("right")}; ${wait("left")}` },
      "implementer:bottom": { shell: "test -e left.sh && test -e right.sh" },
      ...Object.fromEntries(["top", "left", "right", "bottom"].map((id) => [`reviewer:${id}`, { output: PASS }])),
      reviewer: { output: { verdict: "FAIL", findings: ["Nothing calls <b>bottom</b>"] } },
    }),
  );
  assert.match(project.read(`${folder}/plan.md`), /- top: at once\n[^]*- bottom: after left, right/);
  const { result } = await client.request("tools/call", {
    name: "run",
    arguments: { project_id: id },
    _meta: { progressToken: 1 },
  });
  const run = result.structuredContent.data;
  assert.partialDeepStrictEqual(run, { stopped: "done", agent_calls: 13 }, run.reason);
  assert.ok(
    client.unsolicited.some(({ params }) => /Task left.*implementer.*Task right.*implementer/.test(params.message)),
  );

  const order = (await commits()).join();
  assert.match(order, /^test: Build top,feat: Build top,(test: Build (\w+),feat: Build \2,){2}test: Build bottom,feat/);
  for (const { proof } of run.tasks) {
    assert.equal(await project.git("rev-parse", `${proof.green}^`, `${proof.red}^`), `${proof.red}\n${proof.base}`);
    await project.git("merge-base", "--is-ancestor", proof.green, `manifestation/${id}`);
  }
  const commands = project.readJsonLines(`${folder}/events.jsonl`).filter(({ type }) => type === "command.run");
  const own = commands.filter(({ payload }) => payload.command === "bash tests/top_test.sh");
  assert.ok(
    own.every(({ payload }) => payload.task_id === "top"),
    "a DONE task's command was repeated beside the suite",
  );

  const final = agent.calls("reviewer").at(-1);
  assert.equal(final.task, undefined);
  assert.match(final.prompt, /Errors matter[^]*\+bottom\(\)[^]*\+top\(\)/);
  assert.match(run.next, /^Tell the user.*Nothing calls.*errors \(Errors\)/);
  assert.match(
    project.read(`${folder}/report.md`),
    /^# .*\n\n## Needs your attention\n\n.*calls \\<b>bottom.*\n- Not built: Errors/,
  );
  assert.partialDeepStrictEqual(await call("run"), { stopped: "done", agent_calls: 0 });
  assert.deepEqual(await workspaceFiles(project), []);
});

projectTest(
  "of two tasks that edit one file, the second resolves the conflict at no cost of an attempt",
  async (project) => {
    const { signal, wait } = signals(project);
    const { call, agent, built, commits } = await approved(
      project,
      also(graph({ a: [], b: [] }), {
        "implementer:a": { shell: `${wait("b")}; echo a >> README.md` },
        "implementer:b": [
          { shell: `${signal("b")}; ${landed(project, "a")}; echo b >> README.md` },
          { shell: "grep -q '^<<<<<<<' README.md; sed -i.bak '/^[<=>]/d' README.md; rm *.bak" },
        ],
      }),
    );
    const run = await call("run");
    assert.partialDeepStrictEqual(
      run,
      { stopped: "done", tasks: [{ attempts: 1 }, { attempts: 1, findings: [] }] },
      run.reason,
    );
    assert.deepEqual([await built("README.md"), (await commits()).length], ["Sums\na\nb\n", 4]);
    const calls = agent.calls().filter(({ task }) => task?.id === "b");
    assert.equal(calls.map(({ role }) => role[0]).join(""), "tirir");
    assert.match(calls[3].prompt, /conflicts[^]*README\.md/);
  },
);

projectTest("conflict markers that a writer leaves never land", async (project) => {
  const { signal, wait } = signals(project);
  const { call, built } = await approved(
    project,
    also(graph({ a: [], b: [] }), {
      "implementer:a": { shell: `${wait("b")}; echo a >> README.md` },
      "implementer:b": [{ shell: `${signal("b")}; ${landed(project, "a")}; echo b >> README.md` }, {}],
    }),
  );
  assert.match((await call("run")).reason, /b is BLOCKED.*conflict markers in README\.md/);
  assert.equal(await built("README.md"), "Sums\na\n");
});

projectTest("two tasks that pass alone and fail together never both land", async (project) => {
  const { signal, wait } = signals(project);
  const { call, commits } = await approved(
    project,
    also(graph({ a: [], b: [] }), {
      "implementer:a": { write: { "a.sh": "a() { cat word; }\n" }, shell: wait("b") },
      "implementer:b": { shell: `${signal("b")}; ${landed(project, "a")}; echo other > word` },
    }),
    { files: { word: "built\n" } },
  );
  const run = await call("run");
  assert.deepEqual([run.stopped, statuses(run), await commits()], ["blocked", "DONE BLOCKED", [
    "test: Build a",
    "feat: Build a",
  ]]);
  assert.match(run.reason, /breaks the earlier task a/);
});

projectTest("a task that reached the branch just before a kill guards the next landing", async (project) => {
  const hang = hangOnce(project);
  const [bin, armed] = [`${project.outer}/bin`, `${project.outer}/armed`];
  project.write(
    "../bin/git",
    `#!/bin/sh\nPATH=\${PATH#*:} git "$@" || exit\n` +
      `case "$*" in *update-ref*refs/heads/*) ! rm ${armed} 2>/dev/null || kill -9 $PPID ;; esac\n`,
  );
  Deno.chmodSync(`${bin}/git`, 0o755);
  const { call, commits, connect } = await approved(
    project,
    also(graph({ a: [], b: [] }), {
      "implementer:a": { shell: `${hang.command("a")}; echo other > word` },
      "implementer:b": { write: { "b.sh": "b() { cat word; }\n" }, shell: `touch ${armed}` },
    }),
    { files: { word: "built\n" }, env: { PATH: `${bin}:${Deno.env.get("PATH")}` } },
  );
  await assert.rejects(call("run"));
  project.write("../reached-a", "");
  const run = await call("run", { jobs: 1 }, await connect());
  assert.deepEqual([statuses(run), await commits()], ["BLOCKED DONE", ["test: Build b", "feat: Build b"]]);
  assert.match(run.reason, /breaks the earlier task b/);
});

projectTest(
  "a BLOCKED task holds up only what depends on it, and until runs only what a task needs",
  async (project) => {
    const { call } = await approved(project, {
      ...graph({ bad: [], after: ["bad"], first: [], second: ["first"], other: [] }),
      "implementer:bad": {},
    });
    const partial = await call("run", { until: "second" });
    assert.deepEqual([partial.stopped, statuses(partial)], ["until", "PENDING PENDING DONE DONE PENDING"]);
    const run = await call("run", { jobs: 1 });
    assert.deepEqual([run.stopped, statuses(run)], ["blocked", "BLOCKED PENDING DONE DONE DONE"]);
    assert.match(run.next, /task bad.*reset_task/);
  },
);

projectTest("both caps hold over four jobs together", async (project) => {
  const script = { ...graph(FOUR), reviewer: { output: PASS } };
  const shell = `echo $MANIFESTATION_BUDGET_USD >> ${project.outer}/shares`;
  const paid = Object.keys(script).filter((key) => key !== "planner").map((key) => [key, { cost_usd: 0.25, shell }]);
  const { call, agent } = await approved(project, also(script, Object.fromEntries(paid)));
  const spent = await call("run", { jobs: 4, max_budget_usd: 1.5 });
  assert.partialDeepStrictEqual(spent, { stopped: "max_budget_usd", cost_usd: 1.5, agent_calls: 6 });
  const shares = project.read("../shares").trim().split("\n").map(Number);
  assert.ok(shares.every((share) => share >= 0.25 && share <= 1.5), String(shares));
  assert.partialDeepStrictEqual(await call("run", { jobs: 4, max_agent_calls: 3 }), {
    stopped: "max_agent_calls",
    agent_calls: 3,
  });
  assert.equal(agent.calls().length, 1 + 9);
  assert.partialDeepStrictEqual(await call("run", { jobs: 4 }), { stopped: "done", agent_calls: 4 });
});

projectTest(
  "every task in hand is shown, cancelling ends them all, and each resumes at its own step",
  async (project) => {
    const hang = hangOnce(project);
    const { call, client, connect, launch } = await approved(
      project,
      also(graph(FOUR), {
        "tester:a": { shell: hang.command("a") },
        "implementer:b": { shell: hang.command("b") },
        "reviewer:c": { shell: hang.command("c"), output: PASS },
      }),
    );
    const inHand = [{ id: "a", step: "tests" }, { id: "b", step: "implementation" }, { id: "c", step: "review" }];
    async function hangAll() {
      call("run").catch(() => {});
      const children = await Promise.all(["a", "b", "c"].map(hang.reached));
      assert.deepEqual((await call("status")).in_hand, inHand);
      return () => eventually("the agents to go", () => !children.some(isRunning));
    }
    const cancelled = await hangAll();
    await call("stop_run");
    await cancelled();
    for (const id of "abc") Deno.removeSync(project.path(`../reached-${id}`));
    const orphaned = await hangAll();
    await client.kill();
    const server = await connect();
    await call("stop_run", {}, server);
    await orphaned();
    assert.match((await project.run("throughline", ["brief"], launch)).stdout, /killed.*b.*implementation.*c.*review/);
    assert.partialDeepStrictEqual(await call("run", { jobs: 2 }, server), {
      stopped: "done",
      agent_calls: 3 + 2 + 1 + 3 + 1,
    });
  },
);

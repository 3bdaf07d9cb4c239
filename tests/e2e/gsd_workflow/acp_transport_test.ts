// deno-lint-ignore-file no-explicit-any
import { join } from "node:path";
import { COMPLETION, TASK } from "../../support/gsd/stand_ins.ts";
import { assert } from "../../support/assert.ts";
import { auditLines, COMPLETE, gsdTest, NAME } from "./setup.ts";

const notification = (method: string, params: object) => ({
  print: JSON.stringify({ jsonrpc: "2.0", method, params: { sessionId: "s1", ...params } }),
});
const update = (update: object) => notification("session/update", { update });

const OPTIONS = [
  { optionId: "allow_once", name: "Never", kind: "reject_always" },
  { optionId: "no", name: "No", kind: "reject_once" },
  { optionId: "always", name: "Always", kind: "allow_always" },
  { optionId: "yes", name: "Yes", kind: "allow_once" },
];
const permission = (toolCall: object, options = OPTIONS) => ({
  ask: { method: "session/request_permission", params: { sessionId: "s1", toolCall, options } },
});
const outcomes = (answers: any[]) => answers.map(({ result }) => result.outcome.optionId ?? result.outcome.outcome);

gsdTest("kiro gets the mount with what discovery needs, in the caller's worktree", async (gsd, project) => {
  const cwd = ".gsd-worktrees/M001";
  project.write(`${cwd}/.git`, "gitdir: elsewhere");
  gsd.setKiro({ steps: [COMPLETE] });
  const env = { GSD_HOME: "../../../gsd-home", ANTHROPIC_API_KEY: "dummy" };
  const ran = await project.run(NAME, ["run", "-", "--effort", "high", "--expect", TASK], {
    cwd,
    env,
    input: "- é\n\n",
  });
  assert.equal(ran.code, 0, ran.stderr);
  assert.deepEqual(gsd.recorded("kiro", "args"), [[
    "acp",
    "--agent-engine",
    "v2",
    "--effort",
    "high",
  ]]);
  assert.deepEqual(gsd.recorded("kiro", "received").map(({ method }: any) => method), [
    "initialize",
    "session/new",
    "session/prompt",
  ]);
  assert.partialDeepStrictEqual(gsd.sent("initialize")[0].params, { protocolVersion: 1, clientInfo: { name: NAME } });

  const { params } = gsd.sent("session/new")[0];
  const [server] = params.mcpServers;
  assert.deepEqual([params.cwd, Object.keys(server), server.name], [project.path(cwd), [
    "name",
    "command",
    "args",
    "env",
  ], "gsdworkflow"]);
  assert.deepEqual(server.args.slice(-8).toSpliced(5, 1), [
    "serve",
    "--require",
    "--project",
    project.root,
    "--events",
    "--trust",
    "strict",
  ]);
  assert.deepEqual(server.env, [
    { name: "PATH", value: project.env.PATH },
    { name: "HOME", value: project.home },
    { name: "GSD_HOME", value: project.path("../gsd-home") },
  ]);
  assert.match(gsd.sent("session/prompt")[0].params.prompt[0].text, /^\[.*gsd_\* tools are available.*\]\n\n- é\n\n$/);
});

gsdTest(
  "a trusted pin with variables of its own works in an agent that passes on no environment",
  async (gsd, project) => {
    gsd.pin({ args: ["${SERVER_FILE}", "--verbose"] });
    const env = { SERVER_FILE: gsd.serverFile, GSDW_TRUST: "strict" };
    assert.equal((await gsd.turn({ steps: [COMPLETE] }, ["--expect", TASK], { env })).code, 3);
    await project.run(NAME, ["trust"], { env });
    const { code, stderr } = await gsd.turn({ steps: [COMPLETE] }, ["--expect", TASK], { env });
    assert.deepEqual([code, auditLines(stderr).length], [0, 1]);
  },
);

gsdTest("updates are merged by id, and what we do not know is ignored", async (gsd) => {
  const turn = await gsd.turn({
    steps: [
      update({ sessionUpdate: "agent_thought_chunk", content: { type: "text", text: "hmm" } }),
      update({ sessionUpdate: "from_the_future" }),
      notification("_kiro.dev/subagent/list_update", {}),
      update({
        sessionUpdate: "tool_call_update",
        toolCallId: "a",
        _meta: { claudeCode: { toolName: "mcp__gsd-workflow__gsd_status" } },
        rawInput: {},
      }),
      update({
        sessionUpdate: "tool_call_update",
        toolCallId: "a",
        rawInput: { n: 1 },
        _meta: { claudeCode: { other: 1 } },
      }),
      update({ sessionUpdate: "tool_call_update", toolCallId: "a", rawInput: null, title: null, status: "failed" }),
      { ...COMPLETE, arguments: { ...COMPLETION, verification: "" } },
      COMPLETE,
    ],
  });
  assert.deepEqual([turn.code, turn.stderr], [0, ""]);
  assert.deepEqual(turn.of("thought"), [{ type: "thought", text: "hmm" }]);
  const tools = turn.of("tool");
  assert.deepEqual(tools[2], {
    type: "tool",
    id: "a",
    name: "gsd_status",
    server: "gsd-workflow",
    input: { n: 1 },
    status: "failed",
  });
  assert.deepEqual(tools.slice(3).map(({ status }) => status), ["pending", "failed", "pending", "completed"]);
  assert.deepEqual([tools[6].name, tools[6].input], ["gsd_task_complete", COMPLETION]);
  assert.match(tools[6].id, /^tooluse_/);
  assert.deepEqual(turn.of("usage"), [{
    type: "usage",
    contextUsagePercentage: 12.5,
    turnDurationMs: 900,
    credits: 0.75,
  }]);
});

gsdTest("the agent's requests are answered, even with the id of our own prompt", async (gsd) => {
  const steps = [
    permission({ toolCallId: "a" }),
    permission({ toolCallId: "b" }, OPTIONS.slice(0, 3)),
    { ask: { id: "p1", method: "fs/read_text_file", params: {} } },
    { ask: { method: "_kiro.dev/unheard_of" } },
    COMPLETE,
  ];
  assert.equal((await gsd.turn({ steps }, ["--expect", TASK])).code, 0);
  assert.deepEqual(outcomes(gsd.sent().slice(0, 2)), ["yes", "cancelled"]);
  assert.deepEqual(gsd.sent().slice(2).map(({ error }) => error.code), [-32601, -32601]);
});

gsdTest("by default a file operation is allowed only in the project and its worktrees", async (gsd, project) => {
  const outside = (name: string) => join(project.outer, name);
  Deno.removeSync(project.path(".git"));
  Deno.removeSync(project.path(".gsd"));
  const state = join(project.home, ".gsd", "projects", "0123456789ab");
  for (const folder of [state, outside("elsewhere/deep")]) Deno.mkdirSync(folder, { recursive: true });
  Deno.symlinkSync(state, project.path(".gsd"));
  Deno.symlinkSync(outside("elsewhere/deep"), project.path("link"));
  const git =
    "git init -q && git -c user.name=a -c user.email=a@a commit -q --allow-empty -m a && git worktree add -q ../linked";
  assert.equal((await project.exec(["sh", "-c", git])).code, 0);
  project.write(".git/worktrees/forged/gitdir", outside("elsewhere/.git"));

  const at = (path: string) => ({ kind: "edit", locations: [{ path }] });
  const allowed = [
    ...["new/file.txt", project.path("a"), outside("linked/a"), ".gsd/worktrees/M001/a"].map(at),
    { kind: "execute", rawInput: { command: "ls /" } },
    { title: "Running: @gsdworkflow/gsd_status", rawInput: { path: "/etc" } },
  ];
  const refused = [
    ...["../a", `${project.root}-other/a`, outside("elsewhere/a"), "link/a", "link/../a", "~/a", "~root/a"].map(at),
    at(`file://${outside("a")}`),
    { kind: "read", locations: [{ path: "a" }, { path: outside("a") }] },
    { content: [{ type: "diff", path: outside("a"), newText: "" }] },
    { rawInput: { file_path: outside("a") } },
    { rawInput: { operations: [{ mode: "Image", image_paths: [outside("a")] }] } },
  ];
  const steps = [
    ...[...allowed, ...refused].map((call, id) => permission({ toolCallId: `${id}`, ...call })),
    update({ sessionUpdate: "tool_call", toolCallId: "told earlier", ...at(outside("a")) }),
    permission({ toolCallId: "told earlier" }),
  ];
  const { stderr } = await gsd.turn({ steps });
  assert.deepEqual(outcomes(gsd.sent()), [...allowed.map(() => "yes"), ...refused.map(() => "no"), "no"]);
  assert.match(stderr, /Refused .*\.\.\/a is outside the project.*--permissions all/);

  // A link that the repository itself could have committed.
  Deno.removeSync(project.path(".gsd"));
  Deno.symlinkSync(outside("elsewhere"), project.path(".gsd"));
  const throughLink = { steps: [permission({ toolCallId: "a", ...at(".gsd/a") })] };
  await gsd.turn(throughLink);
  await gsd.turn(throughLink, [], { env: { GSDW_PERMISSIONS: "all" } });
  assert.deepEqual(outcomes(gsd.sent().slice(-2)), ["no", "yes"]);
  assert.deepEqual(gsd.recorded("kiro", "args").map((args: any) => args.includes("--trust-all-tools")), [
    false,
    false,
    true,
  ]);
});

gsdTest("--permissions mount allows our server's tools and nothing that only looks like them", async (gsd) => {
  const title = "Running: @gsdworkflow/gsd_status";
  const steps = [
    update({
      sessionUpdate: "tool_call",
      toolCallId: "a",
      _meta: { kiro: { toolName: "gsd_status", mcpServerName: "gsdworkflow" } },
    }),
    permission({ toolCallId: "a" }),
    permission({ toolCallId: "b", title }),
    permission({ toolCallId: "c", title, _meta: { kiro: { toolName: "shell" } } }),
    permission({ toolCallId: "d", title, kind: "execute" }),
    permission({ toolCallId: "e", title: "Running: @other/gsd_status" }),
    permission({ toolCallId: "f" }),
  ];
  await gsd.turn({ steps }, ["--permissions", "mount"]);
  assert.deepEqual(outcomes(gsd.sent()), ["yes", "yes", "no", "no", "no", "no"]);
  assert.deepEqual(gsd.recorded("kiro", "args"), [["acp", "--agent-engine", "v2"]]);
});

gsdTest("a model is set only if the agent lists it, in the agent's own way", async (gsd) => {
  const refused = await gsd.turn({}, ["--model", "huge"]);
  assert.deepEqual([refused.code, gsd.sent("session/set_model"), gsd.sent("session/prompt")], [1, [], []]);
  assert.match(refused.stderr, /no model "huge".*auto, large/);
  await gsd.turn({}, ["--model", "large"]);
  assert.deepEqual(gsd.sent("session/set_model")[0].params, { sessionId: "s1", modelId: "large" });

  const configOptions = [{ id: "m", category: "model", options: [{ group: "g", options: [{ value: "small" }] }] }];
  const other = { hello: { agentInfo: { name: "another" } }, session: { configOptions } };
  assert.equal((await gsd.turn(other, ["--model", "small", "--", "kiro-cli", "acp"])).code, 0);
  assert.deepEqual(gsd.sent("session/set_config_option")[0].params, { sessionId: "s1", configId: "m", value: "small" });
  assert.equal(gsd.sent("session/new")[2].params.mcpServers[0].name, NAME);
});

gsdTest("no prompt is sent until the mount is there", async (gsd) => {
  const never = await gsd.turn({ mount: "ignore" }, [], { env: { GSDW_STARTUP_TIMEOUT_MS: "400" } });
  const failed = await gsd.turn({ mount: "fail" });
  gsd.setServer({ fault: "crash" });
  const crashed = await gsd.turn({});
  assert.deepEqual([never.code, failed.code, crashed.code, gsd.sent("session/prompt")], [3, 3, 3, []]);
  assert.match(never.stderr, /not mounted within 400 ms/);
  assert.match(failed.stderr, /connection closed/);
});

gsdTest("an agent's failure is explained", async (gsd) => {
  const failures = [
    [{ hello: { protocolVersion: 2 } }, [], /protocol version 2/],
    [{ hello: { protocolVersion: "1" } }, [], /protocol version "1"/],
    [
      { steps: [{ exit: 1, stderr: "Error: profileArn is required" }] },
      [],
      /code 1.*profileArn is required.*kiro-cli profile/,
    ],
    [{}, ["--", "no-such-agent"], /Cannot find the program "no-such-agent"/],
  ] as any[];
  for (const [script, args, message] of failures) {
    const { code, stderr } = await gsd.turn(script, args);
    assert.equal(code, 1);
    assert.match(stderr, message);
  }
});

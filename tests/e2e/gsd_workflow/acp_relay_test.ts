import { join } from "node:path";
import { TASK } from "../../support/gsd/stand_ins.ts";
import { assert } from "../../support/assert.ts";
import { eventually } from "../../support/project.ts";
import { allGone, auditLines, COMPLETE, type GsdProject, gsdTest, NAME } from "./setup.ts";

const ARGS = ["acp", "--", "kiro-cli", "acp"];
const request = (method: string, params: object) => JSON.stringify({ jsonrpc: "2.0", id: method, method, params });

/** Sends everything at once, without waiting for the answer to `initialize`. Gives the lines that reached the agent. */
async function relay(gsd: GsdProject, hello: object, lines: string[]) {
  gsd.setKiro({ hello: { ...hello }, mount: "ignore" });
  const input = [request("initialize", { protocolVersion: 1 }), ...lines].join("\n");
  const ran = await gsd.project.run(NAME, ARGS, { input, cwd: ".." });
  const arrived = gsd.recorded("kiro", "line").slice(-lines.length) as string[];
  return { ...ran, arrived, servers: arrived.map((line) => JSON.parse(line).params.mcpServers) };
}

gsdTest(
  "an editor's session gets a working mount, and its permission requests stay the editor's",
  async (gsd, project) => {
    const ask = { id: "p1", method: "session/request_permission", params: { options: [] } };
    gsd.setKiro({ steps: [{ ask }, COMPLETE] });
    const editor = project.spawn(NAME, { args: ARGS, cwd: ".." });
    await editor.request("initialize", { protocolVersion: 1 });
    await editor.request("session/new", { cwd: project.root, mcpServers: [] });
    const lists = () => editor.unsolicited.filter(({ method }) => method === "_kiro.dev/commands/available");
    await eventually("the mount", () => lists().length === 2);
    const turn = editor.request("session/prompt", { sessionId: "s1", prompt: [] });
    await eventually("the permission request", () => editor.unsolicited.find(({ id }) => id === "p1"));
    assert.deepEqual(gsd.sent(), []);
    editor.sendLine('{"jsonrpc":"2.0","id":"p1","result":{"outcome":{"outcome":"cancelled"}}}');
    await turn;
    assert.equal(gsd.tasks()[TASK].status, "verify");
    assert.partialDeepStrictEqual(gsd.events("result"), [{ task: TASK, ok: true, root: project.root }]);
    assert.equal((await editor.close()).code, 0);
  },
  { mode: "current" },
);

gsdTest("each way of opening a session gains the mount, and all else is untouched", async (gsd, project) => {
  gsd.pin();
  gsd.project.env.GSDW_TRUST = "audit";
  const cwd = project.root;
  const untouched = [
    request("session/new", { cwd: project.home, mcpServers: [] }),
    request("session/new", { cwd, mcpServers: [{ name: "gsd-workflow" }] }),
    request("session/load", { cwd, mcpServers: [{ name: "gsdworkflow" }] }),
    `{ "id":1,"jsonrpc":"2.0","method":"session/list","params":{"cwd":${JSON.stringify(cwd)},"n":1.0}}`,
  ];
  const { arrived, servers, stderr } = await relay(gsd, {}, [
    request("session/new", { cwd, mcpServers: [{ name: "mine" }] }),
    request("session/load", { cwd }),
    request("session/resume", { cwd, mcpServers: null }),
    request("session/fork", { cwd, mcpServers: [] }),
    ...untouched,
  ]);
  const [mount] = servers[1];
  assert.deepEqual(servers.slice(0, 4), [[{ name: "mine" }, mount], [mount], [mount], [mount]]);
  assert.deepEqual([mount.name, mount.type, mount.args.slice(-5)], ["gsdworkflow", undefined, [
    "serve",
    "--project",
    cwd,
    "--trust",
    "audit",
  ]]);
  assert.deepEqual(arrived.slice(4), untouched);
  assert.equal(auditLines(stderr).length, 1);
});

gsdTest("the mount follows the agent's name and the negotiated version", async (gsd, project) => {
  const open = [request("session/new", { cwd: project.root, mcpServers: [] })];
  const second = await relay(gsd, { protocolVersion: 2, agentInfo: { name: "another" } }, open);
  assert.partialDeepStrictEqual(second.servers, [[{ type: "stdio", name: "gsd-workflow" }]]);
  const third = await relay(gsd, { protocolVersion: 3 }, open);
  assert.deepEqual(third.arrived, open);
  assert.match(third.stderr, /warning: ACP version 3/);
});

gsdTest("asking one kiro for a second project gives a warning", async (gsd, project) => {
  const other = join(project.outer, "other");
  Deno.mkdirSync(join(other, ".gsd"), { recursive: true });
  const { stderr } = await relay(
    gsd,
    {},
    [project.root, project.root, other].map((cwd) => request("session/new", { cwd })),
  );
  assert.match(stderr, /^gsd-workflow: warning: kiro was asked for a second project[^\n]*\n$/);
});

gsdTest("the agent's output, exit code and signals pass through", async (_gsd, project) => {
  const ran = await project.run(NAME, ["acp", "--", "/bin/sh", "-c", "echo not json; echo oops >&2; exit 42"]);
  assert.deepEqual(ran, { code: 42, stdout: "not json\n", stderr: "oops\n" });
  const script = `trap 'exit 17' INT; sleep 600 & echo '{"id":'$!'}'; while :; do sleep 0.05; done`;
  const editor = project.spawn(NAME, { args: ["acp", "--", "/bin/sh", "-c", script] });
  const { id } = await eventually("the agent", () => editor.unsolicited[0]);
  editor.process.kill("SIGINT");
  assert.equal((await editor.exited).code, 17);
  await allGone(Number(id));
});

gsdTest("an agent that outstays its editor is stopped", async (_gsd, project) => {
  const { code, stdout } = await project.run(NAME, ["acp", "--", "/bin/sh", "-c", "echo $$; exec sleep 600"]);
  assert.equal(code, 143);
  await allGone(Number(stdout));
});

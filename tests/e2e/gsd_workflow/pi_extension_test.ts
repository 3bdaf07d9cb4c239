import { join } from "node:path";
import { COMPLETION, TASK } from "../../support/gsd/stand_ins.ts";
import { ROOT } from "../../support/build.ts";
import { assert } from "../../support/assert.ts";
import type { HostSettings } from "../../support/pi_host.ts";
import { FIXTURES } from "../../support/project.ts";
import { COMPLETE, type GsdProject, gsdTest, NAME } from "./setup.ts";

const HOST = join(ROOT, "tests", "support", "pi_host.ts");
const [GSD_FILE, PI_FILE] = [".gsd", ".pi"].map((host) => `../home/${host}/agent/extensions/kiro.js`);
const STATUS = { call: "gsd_status", arguments: { n: 1 } };

const blockTypes = ({ content }) => content.map(({ type }) => type);
const textOf = ({ content }) => content.map(({ text }) => text ?? "").join("");
const user = (content: string) => ({ role: "user", content });
const unit = (kind: string, task: string) =>
  user(
    `You are executing GSD auto-mode.\n\n## UNIT: ${kind} ${task} ("Slice S09 — a title") — Slice S01 ("Hi"), Milestone M001\n\nGo`,
  );

async function hostTurn(gsd: GsdProject, settings: HostSettings = {}, env: Record<string, string> = {}) {
  const { project } = gsd;
  if (!project.exists(PI_FILE)) {
    Deno.mkdirSync(join(project.home, ".pi", "agent"), { recursive: true });
    assert.equal((await project.run(NAME, ["pi-extension", "--install"])).code, 0);
  }
  env = { GSD_CLI_PATH: join(gsd.bin, "gsd"), ...env };
  const { stdout, stderr } = await project.exec([gsd.node, HOST, JSON.stringify(settings)], { env });
  assert.equal(stderr, "");
  return JSON.parse(stdout);
}

gsdTest("under plain pi the provider runs a turn, and hands back no call to be run again", async (gsd) => {
  gsd.setKiro({ steps: [COMPLETE, { say: "Done" }] });
  const { config, events, message, next } = await hostTurn(gsd);
  assert.partialDeepStrictEqual(config, {
    authMode: "externalCli",
    baseUrl: "local://kiro-cli",
    models: [{ id: "auto" }],
  });
  assert.ok(config.apiKey);
  assert.deepEqual([events.slice(0, 4), events.at(-1)], [["start", "text_start", "text_delta", "text_end"], "done"]);
  assert.deepEqual([next, message.content[0].text, blockTypes(message)], ["wait for the user", "Done", [
    "text",
    "text",
  ]]);
  assert.match(message.content[1].text, /landed: M001\/S01\/T01/);
  const prompt = gsd.sent("session/prompt")[0].params.prompt[0].text;
  assert.match(prompt, /Be brief\.[^]*Plan it[^]*Planned[^]*Finish "T01" 🌍/);
  assert.doesNotMatch(prompt, /private/);
  assert.deepEqual(gsd.tasks()[TASK].arguments, COMPLETION);
});

gsdTest("GSD of either numbering gets the finished calls, and a pi started from it does not", async (gsd) => {
  gsd.setKiro({ steps: [STATUS] });
  for (const version of ["2.79.0", "3.0.0", "1.16.1"]) {
    const { message: { content: [call] }, next } = await hostTurn(gsd, { gsd: version });
    assert.partialDeepStrictEqual(call, { type: "toolCall", name: "gsd_status", arguments: { n: 1 } });
    assert.deepEqual([next, call.id.startsWith("tooluse_")], ["verify the unit", true]);
  }
  const nested = await hostTurn(gsd, {}, { GSD_VERSION: "1.16.1", GSD_BIN_PATH: "/parent/gsd" });
  assert.deepEqual([blockTypes(nested.message), nested.next], [[], "wait for the user"]);

  gsd.setKiro({ steps: [STATUS], version: "2.15.0" });
  assert.equal((await hostTurn(gsd, { gsd: "1.16.1" }, { GSDW_TRANSPORT: "chat" })).next, "verify the unit");
});

gsdTest("a refused completion is an error in pi, and an ordinary end that says so in GSD", async (gsd) => {
  gsd.setKiro({ steps: [{ ...COMPLETE, arguments: { ...COMPLETION, verification: "" } }] });
  const refusal = /rejected: M001\/S01\/T01.*verification is required/;
  const { message } = await hostTurn(gsd);
  assert.equal(message.stopReason, "error");
  assert.match(message.errorMessage, refusal);
  const underGsd = await hostTurn(gsd, { gsd: "1.16.1" });
  assert.equal(underGsd.next, "verify the unit");
  assert.match(textOf(underGsd.message), refusal);
});

gsdTest("an agent's own failure pauses GSD, and an abort stops the turn", async (gsd) => {
  gsd.setKiro({ steps: [{ exit: 1 }] });
  assert.equal((await hostTurn(gsd, { gsd: "1.16.1" })).next, "pause auto mode");
  gsd.setKiro({ steps: [{ say: "Working" }, { hang: true }] });
  assert.equal((await hostTurn(gsd, { abortWhenText: "Working" })).message.stopReason, "aborted");
  assert.equal(gsd.sent("session/cancel").length, 1);
});

gsdTest("the task to expect comes from this turn's unit, and from no earlier one", async (gsd) => {
  gsd.setKiro({ steps: [STATUS] });
  const earlier = [unit("Execute Task", "T01"), { role: "assistant", content: "Done" }];
  const messages = [...earlier, unit("Execute Task", "T02"), user("[GSD context]")];
  assert.match((await hostTurn(gsd, { messages })).message.errorMessage, /^missing: M001\/S01\/T02/);
  assert.match(textOf((await hostTurn(gsd, { messages, gsd: "3.0.0" })).message), /missing: M001\/S01\/T02/);
  for (const last of [user("What changed?"), unit("Replan Task", "T01")]) {
    assert.equal((await hostTurn(gsd, { messages: [...earlier, last] })).next, "wait for the user");
  }
  gsd.setKiro({ steps: [{ say: "Done" }] });
  assert.equal((await hostTurn(gsd, { messages }, { GSDW_MOUNT: "off" })).next, "wait for the user");
});

gsdTest("--install finds the hosts that are present, and replaces only an unedited provider", async (_gsd, project) => {
  const install = (args: string[] = [], env = {}) => project.run(NAME, ["pi-extension", "--install", ...args], { env });
  const none = await install([], { PATH: "/nowhere" });
  assert.deepEqual([none.code, project.exists("../home/.gsd"), project.exists("../home/.pi")], [1, false, false]);
  assert.equal((await install()).stdout, `created ${project.path(GSD_FILE)}\n`);
  const printed = (await project.run(NAME, ["pi-extension"])).stdout;
  assert.equal(project.read(GSD_FILE), printed);

  project.write(PI_FILE, Deno.readTextFileSync(join(FIXTURES, "gsd_workflow", "kiro_0.1.0.js")));
  assert.match((await install()).stdout, /^unchanged .*\.gsd.*\nupdated .*\.pi.*\n$/);

  const edited = printed.replace("200000", "1000000");
  project.write(GSD_FILE, edited);
  project.write(PI_FILE, printed.replace(/^const COMMAND = .*/m, 'const COMMAND = ["/moved"];'));
  const refused = await install();
  assert.deepEqual([refused.code, project.read(GSD_FILE), project.read(PI_FILE)], [1, edited, printed]);
  assert.match(refused.stderr, /left alone.*--force/);
  assert.deepEqual([(await install(["--force"])).code, project.read(GSD_FILE)], [0, printed]);

  await install([], { GSD_HOME: project.path("../g"), PI_CODING_AGENT_DIR: "~/.pi/agent" });
  assert.deepEqual([project.read("../g/agent/extensions/kiro.js"), project.exists("~")], [printed, false]);
});

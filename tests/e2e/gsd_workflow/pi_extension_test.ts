import { join } from "node:path";
import { COMPLETION, TASK } from "../../support/gsd/stand_ins.ts";
import { ROOT } from "../../support/build.ts";
import { assert } from "../../support/assert.ts";
import { COMPLETE, type GsdProject, gsdTest, NAME } from "./setup.ts";

const HOST = join(ROOT, "tests", "support", "pi_host.ts");
const blockTypes = ({ content }) => content.map(({ type }) => type);

async function hostTurn(gsd: GsdProject, env: Record<string, string> = {}, ...args: string[]) {
  const file = join(gsd.project.home, "kiro.js");
  Deno.writeTextFileSync(file, (await gsd.project.run(NAME, ["pi-extension"])).stdout);
  const { stdout, stderr } = await gsd.project.exec([gsd.node, HOST, file, ...args], { env });
  assert.equal(stderr, "");
  return JSON.parse(stdout);
}

gsdTest("under plain pi the provider runs a turn, and hands back no call to be run again", async (gsd) => {
  gsd.setKiro({ steps: [COMPLETE, { say: "Done" }] });
  const { config, events, message } = await hostTurn(gsd);
  assert.partialDeepStrictEqual(config, {
    authMode: "externalCli",
    baseUrl: "local://kiro-cli",
    models: [{ id: "auto" }],
  });
  assert.ok(config.apiKey);
  assert.deepEqual([events.slice(0, 4), events.at(-1)], [["start", "text_start", "text_delta", "text_end"], "done"]);
  assert.deepEqual([message.stopReason, message.content[0].text, blockTypes(message)], ["stop", "Done", [
    "text",
    "text",
  ]]);
  assert.match(message.content[1].text, /landed: M001\/S01\/T01/);
  const prompt = gsd.sent("session/prompt")[0].params.prompt[0].text;
  assert.match(prompt, /Be brief\.[^]*Plan it[^]*Planned[^]*Finish "T01" 🌍/);
  assert.doesNotMatch(prompt, /private/);
  assert.deepEqual(gsd.tasks()[TASK].arguments, COMPLETION);
});

gsdTest("only a host that is known to skip them gets the calls, with the agent's own ids", async (gsd) => {
  gsd.setKiro({ steps: [{ call: "gsd_status", arguments: { n: 1 } }] });
  const cli = { GSD_CLI_PATH: join(gsd.bin, "gsd") };
  const [call] = (await hostTurn(gsd, { GSD_VERSION: "2.79.0", GSD_BIN_PATH: HOST, ...cli })).message.content;
  assert.partialDeepStrictEqual(call, { type: "toolCall", name: "gsd_status", arguments: { n: 1 } });
  assert.match(call.id, /^tooluse_/);
  for (
    const env of [{ GSD_VERSION: "1.21.0", GSD_BIN_PATH: HOST }, { GSD_VERSION: "2.79.0", GSD_BIN_PATH: "/parent/gsd" }]
  ) {
    assert.deepEqual(blockTypes((await hostTurn(gsd, { ...env, ...cli })).message), []);
  }
});

gsdTest("a completion that did not land is an error in the host, and an abort stops the turn", async (gsd) => {
  gsd.setKiro({ steps: [{ ...COMPLETE, arguments: { ...COMPLETION, verification: "" } }] });
  const { message } = await hostTurn(gsd);
  assert.equal(message.stopReason, "error");
  assert.match(message.errorMessage, /rejected: M001\/S01\/T01.*verification is required/);

  gsd.setKiro({ steps: [{ say: "Working" }, { hang: true }] });
  assert.equal((await hostTurn(gsd, {}, "Working")).message.stopReason, "aborted");
  assert.equal(gsd.sent("session/cancel").length, 1);
});

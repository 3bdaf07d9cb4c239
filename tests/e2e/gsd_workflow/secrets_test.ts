import { assert } from "../../support/assert.ts";
import { gsdTest, NAME } from "./setup.ts";

const SECRET = "k8Qw2mZx7LpR4vTn";

gsdTest("a secret in a pin reaches neither the events, nor stderr, nor the status", async (gsd, project) => {
  const script = `echo "cannot log in with $API_TOKEN" >&2; exit 1`;
  const options = { env: { GSDW_TRUST: "audit", DEPLOY_TOKEN: `${SECRET}2` } };
  gsd.pin({ command: "sh", args: ["-c", script, "${DEPLOY_TOKEN}"], env: { API_TOKEN: `1${SECRET}` } });
  const client = await project.connect(NAME, options);
  const status = await client.request("tools/call", { name: "workflow_mount_status" });
  await client.close();
  const shown = [JSON.stringify(status), client.stderr];
  for (const args of [[], ["--json"]]) shown.push((await project.run(NAME, ["discover", ...args], options)).stdout);
  for (const text of shown) assert.match(text, /REDACTED/);
  assert.doesNotMatch(JSON.stringify([shown, gsd.events()]), new RegExp(SECRET));
});

gsdTest("a secret that the server prints in two writes is redacted", async (gsd, project) => {
  const script = 'printf "key ${API_TOKEN%-*}" >&2; sleep 0.2; printf -- "-${API_TOKEN##*-}" >&2; exit 1';
  gsd.pin({ command: "sh", args: ["-c", script], env: { API_TOKEN: "lantern-harbour" } });
  const client = await project.connect(NAME, { env: { GSDW_TRUST: "audit" } });
  await client.close();
  assert.match(client.stderr, /key \[REDACTED:API_TOKEN\]/);
  assert.doesNotMatch(client.stderr, /lantern|harbour/);
});

gsdTest("kiro's profile names a secret variable, and the server still gets its value", async (gsd) => {
  gsd.pin({ env: { API_TOKEN: "${DEPLOY_TOKEN}" } });
  const env = { GSDW_TRUST: "audit", DEPLOY_TOKEN: SECRET };
  const { code, stderr } = await gsd.turn({}, ["--transport", "chat"], { env });
  assert.deepEqual([code, gsd.serverStarts()[0].env.API_TOKEN], [0, SECRET], stderr);
  assert.doesNotMatch(JSON.stringify(gsd.recorded("kiro", "profile")), new RegExp(SECRET));
});

import { SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/sdk/types.js";
import { initializeResult, PROTOCOL_VERSIONS } from "../../../src/shared/mcp/handshake.ts";
import { connectSdk } from "../../../src/shared/mcp/sdk_connection.ts";
import { sleep } from "../../../src/shared/time.ts";
import { assert } from "../../support/assert.ts";
import { eventually } from "../../support/project.ts";

async function connect() {
  const sent = [];
  const ended = [];
  async function call(name, _, { signal, stepAside, progress }) {
    if (name === "slow") await sleep(20);
    if (name === "agent") {
      stepAside();
      progress("waiting");
      await new Promise((resolve) => signal.addEventListener("abort", resolve));
    }
    ended.push(name);
    return { success: true, data: {} };
  }
  const loadTools = () => ({ call, waits: (name) => name === "agent" });
  const sdk = await connectSdk(
    { name: "test", listing: [], loadTools },
    undefined,
    (message) => Promise.resolve(sent.push(message)),
  );
  const request = (name) => sdk.request(name, "tools/call", { name, _meta: { progressToken: name } });
  return { sdk, sent, ended, request };
}

Deno.test("the handshake offers the SDK's protocol versions, but not the one that requires batches", () => {
  assert.deepEqual(PROTOCOL_VERSIONS, SUPPORTED_PROTOCOL_VERSIONS.filter((version) => version !== "2025-03-26"));
  const agreed = (protocolVersion) => initializeResult({ name: "test" }, { protocolVersion }).protocolVersion;
  assert.deepEqual(["2025-06-18", "2025-03-26", "2099-01-01", "1", undefined].map(agreed), [
    "2025-06-18",
    "2024-11-05",
    ...Array(3).fill(PROTOCOL_VERSIONS[0]),
  ]);
});

Deno.test("calls keep their order, but for one that waits on an agent, which the end of input cancels", async () => {
  const { sdk, sent, ended, request } = await connect();
  for (const name of ["agent", "slow", "quick"]) await request(name);
  await sdk.drain();
  assert.deepEqual(ended, ["slow", "quick", "agent"]);
  assert.deepEqual(sent.map(({ id, params }) => id ?? params.message), ["waiting", "slow", "quick", "agent"]);
});

Deno.test("a cancelled call is stopped, or never started, and gets no answer", async () => {
  const { sdk, sent, ended, request } = await connect();
  await request("agent");
  await eventually("progress", () => sent.length);
  for (const name of ["slow", "quick"]) await request(name);
  for (const requestId of ["quick", "agent"]) sdk.notify("notifications/cancelled", { requestId });
  await sdk.drain();
  assert.deepEqual([ended.toSorted(), sent.flatMap(({ id }) => id ?? [])], [["agent", "slow"], ["slow"]]);
});

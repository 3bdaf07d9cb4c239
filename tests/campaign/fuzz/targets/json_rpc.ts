import { withMember } from "../../../../src/gsd_workflow/json_line.ts";
import { readLines } from "../../../../src/shared/lines.ts";
import { parseMessage } from "../../../../src/shared/mcp/json_rpc.ts";
import { isTooDeep } from "../../../../src/shared/storage/json_file.ts";
import { isObject, tryParseJson } from "../../../../src/shared/values.ts";
import type { Random } from "../../random.ts";
import { expect, expectSame } from "../../expect.ts";
import type { Target } from "../fuzz_target.ts";
import { mutateJson } from "../mutate.ts";

export const PROTOCOL_TOKENS = [
  '"id":',
  '"method":',
  '"params":',
  '"result":',
  '"_meta":',
  "null",
  "\\u0000",
  '\\"',
  "{}",
  "[]",
];

export const PROTOCOL_SAMPLES: readonly string[] = [
  '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}',
  '{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"get","arguments":{"a":["é"]},"_meta":{"progressToken":1}}}',
  '{ "method": "ping", "id": 7, "params": { }, "jsonrpc": "2.0" }',
  '{"jsonrpc":"2.0","id":2,"method":"resources/read","params":{"uri":"skills://all"}}',
  '{"jsonrpc":"2.0","id":3,"method":"prompts/get","params":{"name":"manifestation","arguments":{"brief":"x"}}}',
  '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":99}}',
  '{"jsonrpc":"2.0","id":4,"result":{}}',
];

async function* inPieces(bytes: Uint8Array, random: Random): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < bytes.length;) yield bytes.subarray(at, at += 1 + random.below(bytes.length));
}

/** However the pipe cuts the bytes, the same lines come out. */
async function checkSplitting(input: string, random: Random): Promise<void> {
  const lines = await Array.fromAsync(readLines(inPieces(new TextEncoder().encode(input), random), Infinity));
  const expected = input.toWellFormed().split("\n").map((line) => line.replace(/^\ufeff|\r$/g, "")).filter((line) =>
    /\S/.test(line)
  );
  expectSame(lines, expected, "The lines depend on how they arrive");
}

export const jsonRpc: Target = {
  name: "JSON-RPC lines",
  inputs: 620_000,
  samples: PROTOCOL_SAMPLES,
  tokens: PROTOCOL_TOKENS,
  make: mutateJson,
  async check(input: string, random: Random): Promise<boolean> {
    if (random.oneIn(8)) await checkSplitting(input, random);
    expect(parseMessage({ start: input.slice(0, 256) }).kind === "invalid", "An oversized line is accepted");
    const sent = tryParseJson(input);
    const message = parseMessage(input);
    if (message.kind === "invalid") {
      const { id, error } = message.reply;
      expect(isObject(error) && error.code === (sent === undefined ? -32700 : -32600), "The error has the wrong code");
      expect(id === null || (isObject(sent) && id === sent.id), "The error has another request's id");
      return false;
    }
    expect(isObject(sent) && sent.jsonrpc === "2.0", "Something else is taken for a message");
    if (message.kind === "response") return true;
    expect((message.kind === "request") === "id" in sent, "A request and a notification are mixed up");
    if (isObject(sent.params) && !input.includes("\n") && !isTooDeep(sent)) {
      // The relay edits a line without writing it anew.
      const edited = tryParseJson(withMember(input, ["params"], "name", 1));
      const params = "name" in sent.params ? { ...sent.params, name: 1 } : { name: 1, ...sent.params };
      expectSame(edited, { ...sent, params }, "Setting a member changes something else");
    }
    return true;
  },
};

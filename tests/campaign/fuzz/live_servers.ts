// Damaged lines and tool calls, sent to the binaries themselves.
import { parseMessage } from "../../../src/shared/mcp/json_rpc.ts";
import { finishesWithin } from "../../../src/shared/time.ts";
import { clip, isObject, type JsonObject, messageOf } from "../../../src/shared/values.ts";
import type { McpClient } from "../../support/mcp_client.ts";
import { withScratch } from "../../support/scratch.ts";
import type { Subject } from "../model/subject.ts";
import { HANG_MS } from "../part.ts";
import { Random } from "../random.ts";
import { count, newTally, type Tally } from "../tally.ts";
import { type Grammar, mutateJson, mutateValue } from "./mutate.ts";
import { PROTOCOL_SAMPLES, PROTOCOL_TOKENS } from "./targets/json_rpc.ts";

const LINES: Grammar = { samples: PROTOCOL_SAMPLES, tokens: PROTOCOL_TOKENS };
const ARGUMENTS: Grammar = {
  samples: ["text"],
  tokens: ["</position>", "\n<blockers>\n", "<!--", "../", "/", "format", "stage"],
};

export function fuzzServer(subject: Subject, seed: number, amount: number): Promise<Tally> {
  return withScratch("binary", async (project) => {
    const tally = newTally();
    subject.prepare(project);
    const client = project.spawn(subject.name);
    for (let number = 0; number < amount && tally.findings.length === 0; number++) {
      const random = new Random(seed, subject.name, "live", number);
      const { tool, args } = subject.nextCall(random, `c${number}x`, []);
      const line = mutateJson(random, LINES).replaceAll("\n", " ").toWellFormed();
      const damaged = mutateValue(random, ARGUMENTS, JSON.parse(JSON.stringify(args)));
      const problem = exchange(client, line, { name: tool, arguments: damaged }).catch(messageOf);
      const found = await finishesWithin(problem, HANG_MS) ? await problem : "it hung";
      if (found) {
        tally.findings.push(
          `${subject.name} input ${number}: ${found}. For ${line} and ${tool} ${JSON.stringify(damaged)}`,
        );
      }
      count(tally, "fuzz inputs", 2);
      count(tally, "lines to a running server", 2);
    }
    const fresh = project.spawn(subject.name);
    for (const { tool, args } of subject.lastCalls) {
      const reply = await fresh.call(tool, args);
      if (!reply.success) tally.findings.push(`${subject.name} cannot use its own files: ${reply.error.message}`);
    }
    return tally;
  });
}

async function exchange(client: McpClient, line: string, call: JsonObject): Promise<string | undefined> {
  // The client's own ids are positive numbers, and so may the line's be.
  const raw = line.replace(/"id": ?(\d+)/g, '"id":-1$1');
  const { kind } = parseMessage(raw);
  const owed = /\S/.test(raw) && (kind === "request" || kind === "invalid") ? 1 : 0;
  client.sendLine(raw);
  const { result } = await client.request("tools/call", call);
  await client.request("ping");
  const replies = client.unsolicited.splice(0).filter(({ method }) => method === undefined);
  if (replies.length !== owed) return `the line got ${replies.length} replies`;
  if (replies[0]?.error?.code === -32603) return `the line caused an internal error: ${replies[0].error.message}`;
  const envelope = result?.structuredContent;
  if (!isObject(envelope)) return "the call got no envelope";
  const { error } = envelope;
  const isUnforeseen = isObject(error) && (error.kind === "unknown" || error.code === "PARSE_ERROR");
  return isUnforeseen ? `the call gave ${clip(JSON.stringify(error), 300)}` : undefined;
}

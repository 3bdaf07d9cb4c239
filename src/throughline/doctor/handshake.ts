import { readLines } from "../../shared/lines.ts";
import { PROTOCOL_VERSIONS } from "../../shared/mcp/handshake.ts";
import { MAX_LINE_BYTES } from "../../shared/mcp/json_rpc.ts";
import { startChild } from "../../shared/process/child.ts";
import type { CommandLine } from "../../shared/process/own_command.ts";
import { collect } from "../../shared/process/run_command.ts";
import { finishesWithin } from "../../shared/time.ts";
import { isObject, type JsonObject, tryParseJson } from "../../shared/values.ts";
import { VERSION } from "../../shared/version.ts";

export interface Greeting {
  name: string;
  version: string;
  tools: number;
}

const TIMEOUT_S = 20;
const STDERR_BYTES = 600;
const STDERR_GRACE_MS = 1000;

/** Starts a server, initializes it, lists its tools and stops it. @throws with what went wrong. */
export async function handshake(
  [program, ...args]: CommandLine,
  place: { cwd: string; env: Record<string, string> },
): Promise<Greeting> {
  const child = startChild(program, args, { ...place, stdin: "piped" });
  const stderr = collect(child.process.stderr, STDERR_BYTES);
  const stdin = child.process.stdin.getWriter();
  const lines = readLines(child.process.stdout, MAX_LINE_BYTES);
  // A server that has stopped reading is reported by the answer that it does not give.
  const send = (message: JsonObject): Promise<void> =>
    stdin.write(new TextEncoder().encode(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)).catch(() => {});

  async function ask(method: string, params: JsonObject): Promise<JsonObject> {
    await send({ id: method, method, params });
    for (let next = await lines.next(); !next.done; next = await lines.next()) {
      const reply = typeof next.value === "string" ? tryParseJson(next.value) : undefined;
      if (!isObject(reply) || reply.id !== method || "method" in reply) continue;
      if (isObject(reply.result)) return reply.result;
      throw new Error(`It refused ${method}: ${JSON.stringify(reply.error)}`);
    }
    const [{ code }] = await Promise.all([child.exited, finishesWithin(stderr.done, STDERR_GRACE_MS)]);
    throw new Error(`It exited with code ${code} before it answered ${method}. ${stderr.output.text()}`.trim());
  }

  async function greet(): Promise<Greeting> {
    const clientInfo = { name: "throughline-doctor", version: VERSION };
    const hello = await ask("initialize", { protocolVersion: PROTOCOL_VERSIONS[0], capabilities: {}, clientInfo });
    await send({ method: "notifications/initialized" });
    const { tools } = await ask("tools/list", {});
    const { name = "unnamed", version = "unknown" } = isObject(hello.serverInfo) ? hello.serverInfo : {};
    return { name: String(name), version: String(version), tools: Array.isArray(tools) ? tools.length : 0 };
  }

  try {
    const greeting = greet();
    if (await finishesWithin(greeting, TIMEOUT_S * 1000)) return await greeting;
    throw new Error(`It did not answer within ${TIMEOUT_S} s.`);
  } finally {
    await child.stop();
  }
}

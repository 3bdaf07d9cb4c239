import { registerSecrets } from "../../shared/storage/redact.ts";
import { isObject, type JsonObject, tryParseJson } from "../../shared/values.ts";
import type { Server } from "../discovery/findings.ts";
import { MODULES } from "../discovery/installation.ts";
import { passOnStderr } from "../notices.ts";
import { byLine, Peer } from "../peer.ts";

/** Claude Code kills us half a second after its first signal. */
const SHUTDOWN_GRACE_MS = 250;
const END_OF_INPUT_GRACE_MS = 2000;

/**
 * Starts GSD's server. Whatever it prints that is no message goes to our stderr.
 *
 * @param onMessages Gets each line with the message in it, or the messages of a batch.
 * @throws {ToolError} if it cannot be started.
 */
export function startServer(
  server: Server,
  env: Record<string, string>,
  onMessages: (line: string, messages: JsonObject[]) => void | Promise<void>,
): Peer {
  // An entry's variables may hold secrets that our own environment does not.
  registerSecrets(server.entry.env);
  return new Peer([server.program, ...server.entry.args], {
    cwd: server.entry.cwd,
    env: serverEnvironment(server, env),
    shutdownGraceMs: SHUTDOWN_GRACE_MS,
    onStderr: passOnStderr,
    readStdout: byLine((line) => {
      const parsed = tryParseJson(line);
      const messages = Array.isArray(parsed) ? parsed : [parsed];
      return messages.length > 0 && messages.every(isMessage) ? onMessages(line, messages) : passOnStderr(`${line}\n`);
    }),
  });
}

export async function stopServer(server: Peer): Promise<void> {
  server.closeInput();
  await server.stop(END_OF_INPUT_GRACE_MS, END_OF_INPUT_GRACE_MS);
}

function serverEnvironment({ source, entry, guard }: Server, env: Record<string, string>): Record<string, string> {
  // Discovery has put the usable module paths in the entry. One that names no file would end the server.
  const inherited = Object.entries(env).filter(([name]) => source === "pin" || !Object.hasOwn(MODULES, name));
  // Without this, a new server ends the one that another client has open in the same project.
  return { ...Object.fromEntries(inherited), GSD_MCP_CLIENT_MANAGED: "1", ...entry.env, ...guard };
}

/** A log line may be JSON too. */
function isMessage(value: unknown): value is JsonObject {
  return isObject(value) && ("jsonrpc" in value || ("id" in value && ("result" in value || "error" in value)));
}

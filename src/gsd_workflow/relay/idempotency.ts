import { isTooDeep } from "../../shared/storage/json_file.ts";
import { isObject, type JsonObject } from "../../shared/values.ts";
import { withMember } from "../json_line.ts";

const KEY = "io.opengsd/idempotency-key";
const CLAUDE_CODE_ID = "claudecode/toolUseId";

/** Whose identity a call carries. A malformed or absurdly nested call has none, and the server will say so. */
export type KeyOrigin = "injected" | "client" | "none";

/**
 * Gives a `tools/call` the identity without which current GSD refuses every change. It is random: a counter repeats
 * across runs, and a hash of the arguments would make a second, honest completion pass as a replay.
 */
export function withIdentity(line: string, message: JsonObject): { line: string; key: KeyOrigin } {
  const { params } = message;
  if (!isObject(params) || isTooDeep(message)) return { line, key: "none" };
  const meta = params._meta ?? undefined;
  if (meta !== undefined && !isObject(meta)) return { line, key: "none" };
  if (meta && (Object.hasOwn(meta, KEY) || Object.hasOwn(meta, CLAUDE_CODE_ID))) return { line, key: "client" };
  const key = `gsdw-${crypto.randomUUID()}`;
  const edited = meta
    ? withMember(line, ["params", "_meta"], KEY, key)
    : withMember(line, ["params"], "_meta", { [KEY]: key });
  return { line: edited, key: "injected" };
}

import { isObject, type JsonObject } from "../../shared/values.ts";
import { withMember, withNewMember } from "../json_text.ts";

const KEY = "io.opengsd/idempotency-key";
const CLAUDE_CODE_ID = "claudecode/toolUseId";

/** Whose identity a call carries. With malformed `params` or `_meta` it has none, and the server will say so. */
export type KeyOrigin = "injected" | "client" | "none";

/**
 * Gives a `tools/call` the identity without which current GSD refuses every change. It is random: a counter repeats
 * across runs, and a hash of the arguments would make a second, honest completion pass as a replay.
 */
export function withIdentity(line: string, { params }: JsonObject): { line: string; key: KeyOrigin } {
  if (!isObject(params)) return { line, key: "none" };
  const meta = params._meta ?? undefined;
  if (meta !== undefined && !isObject(meta)) return { line, key: "none" };
  if (meta && (Object.hasOwn(meta, KEY) || Object.hasOwn(meta, CLAUDE_CODE_ID))) return { line, key: "client" };
  const key = `"gsdw-${crypto.randomUUID()}"`;
  if (meta) return { line: withNewMember(line, ["params", "_meta"], KEY, key), key: "injected" };
  const setMeta = params._meta === null ? withMember : withNewMember;
  return { line: setMeta(line, ["params"], "_meta", `{"${KEY}":${key}}`), key: "injected" };
}

// What a client sends to a hook on standard input. All use the same names for these fields.
import { UsageError } from "../../shared/cli/program.ts";
import { readStdin } from "../../shared/cli/read_stdin.ts";
import { decodeText } from "../../shared/storage/text_file.ts";
import { asObject, type JsonObject, tryParseJson } from "../../shared/values.ts";

export interface HookInput {
  /** Such as `PreToolUse`. */
  event: string;
  sessionId: string;
  /** Set inside a subagent. */
  agentId?: string;
  /** The agent's working directory, which moves when its shell changes folder or it enters a worktree. */
  cwd: string;
  /** The event as it was sent. */
  fields: JsonObject;
}

/** @throws {UsageError} if standard input holds no hook event. */
export async function readHookInput(): Promise<HookInput> {
  const fields = Deno.stdin.isTerminal() ? {} : asObject(tryParseJson(decodeText(await readStdin())));
  const text = (key: string): string | undefined => typeof fields[key] === "string" && fields[key] || undefined;
  const event = text("hook_event_name");
  if (!event) throw new UsageError("Expected a hook event as JSON on standard input. To install the hook, run setup.");
  const cwd = text("cwd") ?? Deno.cwd();
  return { event, sessionId: text("session_id") ?? "", agentId: text("agent_id"), cwd, fields };
}

// Answers Claude Code's questions about what a role may do. Deny rules are applied before it asks.
import { resolve } from "node:path";
import { globMatcher } from "../../shared/glob.ts";
import { leadsInside, portablePath } from "../../shared/storage/paths.ts";
import { asObject, type JsonObject } from "../../shared/values.ts";
import type { AgentRequest } from "./agent.ts";

export const READING_TOOLS: readonly string[] = ["Read", "Grep", "Glob"];

export function isReaderTool(name: unknown): boolean {
  return name === "StructuredOutput" || READING_TOOLS.includes(String(name));
}

/** The answer to a `control_request`. It denies by default. */
export function answerControl({ request_id, request }: JsonObject, call: AgentRequest): JsonObject {
  const question = asObject(request);
  const response = question.subtype === "hook_callback" ? judgeReader(question) : judgePrompt(question, call);
  return { type: "control_response", response: { subtype: "success", request_id, response } };
}

/** The hook sees every call of a read-only role. A reading tool is left to the CLI's own limits on paths. */
function judgeReader({ input }: JsonObject): JsonObject {
  if (isReaderTool(asObject(input).tool_name)) return {};
  const permissionDecisionReason = "This role may only read the repository.";
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason } };
}

/** The CLI asks before it writes a tool's configuration, such as `.npmrc`. The user has approved those that the task lists. */
function judgePrompt({ tool_name, input }: JsonObject, { readOnly, task, cwd }: AgentRequest): JsonObject {
  const path = resolve(cwd, String(asObject(input).file_path));
  const listed = task ? [...task.test_files, ...task.shared_files] : [];
  const isListed = globMatcher(listed.flatMap((pattern) => [pattern, `${pattern.replace(/\/$/, "")}/**`]));
  const name = portablePath(cwd, path);
  const isWrite = !readOnly && (tool_name === "Write" || tool_name === "Edit");
  if (isWrite && leadsInside(cwd, path) && !/(^|\/)\.git(\/|$)/i.test(name) && isListed(name)) {
    return { behavior: "allow", updatedInput: input };
  }
  return { behavior: "deny", message: "This needs the user's approval, and the approved task does not give it." };
}

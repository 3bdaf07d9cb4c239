import { locateDecisions } from "../../decision_state/locate.ts";
import type { Decisions } from "../../decision_state/mod.ts";
import { print, printNotice } from "../../shared/cli/output.ts";
import type { Invocation } from "../../shared/cli/program.ts";
import { findRepositoryRoot, mainCheckout } from "../../shared/storage/repository.ts";
import { messageOf } from "../../shared/values.ts";
import { hookOutput, isCopilotHook } from "../clients/hook_output.ts";
import { constraintsContext, decisionsContext } from "./context.ts";
import { Conversation } from "./conversation.ts";
import { type HookInput, readHookInput } from "../clients/hook_input.ts";
import { touchedFiles } from "./touched_files.ts";

/** Which decisions a conversation already has. */
type SentDecisions = Record<"has" | "claim", (id: string) => Promise<boolean>>;

/** Always succeeds, and prints nothing after a failure: a client would show an error, or block the agent's call. */
export async function hookCommand(invocation: Invocation): Promise<number> {
  try {
    const input = await readHookInput();
    const conversation = await Conversation.of(input);
    if (emptiesContext(input)) conversation.reset();
    else await answer(input, conversation, launchFolder(invocation, input));
  } catch (error) {
    if (Deno.stderr.isTerminal()) printNotice(`error: ${messageOf(error)}`);
  }
  return 0;
}

function emptiesContext({ event, fields: { source } }: HookInput): boolean {
  return event === "SessionStart" ? source === "compact" || source === "clear" : event.endsWith("Compact");
}

/** Where the client started the server, whose store the hook must share. The event's `cwd` follows the agent's shell. */
function launchFolder(invocation: Invocation, { event, cwd, fields }: HookInput): string {
  const given = invocation.value("project");
  if (given) return given;
  if (isCopilotHook()) return cwd;
  // Only Codex sends a turn's id. It has no variable for the folder, but starts its hooks there.
  if (event.endsWith("ToolUse") && "turn_id" in fields) return Deno.cwd();
  return Deno.env.get("CLAUDE_PROJECT_DIR") || cwd;
}

async function answer(input: HookInput, conversation: Conversation, start: string): Promise<void> {
  const files = touchedFiles(input);
  // The hook runs for every shell command in every project, so the search engine is loaded only when it may be needed.
  if (input.event.endsWith("ToolUse") && files.length === 0) return;
  if (![start, input.cwd].some((folder) => locateDecisions(folder).exists)) return;
  const { Decisions } = await import("../../decision_state/mod.ts");
  const decisions = new Decisions(start, { paths: files.length > 0 ? files : [input.cwd] });
  // Ids are the same in every worktree of a repository, and imported ones may be the same in two repositories.
  const project = mainCheckout(findRepositoryRoot(start) ?? start);
  const additionalContext = await contextFor(input, files, decisions, {
    has: (id) => conversation.has(`${project}\n${id}`),
    claim: (id) => conversation.claim(`${project}\n${id}`),
  });
  if (additionalContext) print(hookOutput(input.event, additionalContext));
  await decisions.saveCache();
}

async function contextFor(
  input: HookInput,
  files: string[],
  decisions: Decisions,
  sent: SentDecisions,
): Promise<string | undefined> {
  switch (input.event) {
    case "PreToolUse":
    case "PostToolUse":
    case "AfterTool":
      return await decisionsContext("govern the files of this call", decisions.governing(files, sent.has), sent.claim);
    case "UserPromptSubmit":
    case "BeforeAgent":
      return await decisionsContext("match this prompt", decisions.matching(promptOf(input), sent.has), sent.claim);
    case "SubagentStart":
      return constraintsContext((await decisions.overview({ recent: 0 })).constraints);
    default:
      return undefined;
  }
}

/** Gemini CLI puts the brief in front of a headless prompt, where it would match the decisions that it lists. */
function promptOf({ fields }: HookInput): string {
  return String(fields.prompt ?? "").replace(/^<hook_context>[^]*?<\/hook_context>/, "");
}

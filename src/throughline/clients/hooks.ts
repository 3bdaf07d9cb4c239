// Every client that has hooks in its settings takes them in Claude Code's shape.
import { basename, isAbsolute } from "node:path";
import { withForwardSlashes } from "../../shared/platform.ts";
import type { CommandLine } from "../../shared/process/own_command.ts";
import { shellLine, shellWords } from "../../shared/process/shell_words.ts";
import { isExecutableFile } from "../../shared/process/which.ts";
import { isObject, type JsonObject } from "../../shared/values.ts";
import type { Config, Hook } from "./client.ts";
import { readList } from "./config_file.ts";
import { commandFor } from "./own_entries.ts";

export const PROVE_TIMEOUT_S = 900;

/** Codex takes the same. */
export const CLAUDE_HOOKS: readonly Hook[] = [
  // Each way in which a conversation begins without its earlier context.
  { event: "SessionStart", matcher: "startup|resume|clear|compact", args: ["brief"] },
  // Codex reads files through Bash, and its apply_patch answers to Edit and Write.
  { event: "PreToolUse", matcher: "Read|Edit|Write|NotebookEdit|Bash", args: ["hook"] },
  { event: "UserPromptSubmit", args: ["hook"] },
  { event: "SubagentStart", args: ["hook"] },
  { event: "PostCompact", args: ["hook"] },
  { event: "SessionStart", args: ["prove-hook"] },
  { event: "Stop", args: ["prove-hook"], timeout: PROVE_TIMEOUT_S },
];

/**
 * Clients block a prompt or a tool call whose hook fails, as it does for a teammate with no throughline or an older one.
 * SessionStart cannot block, so it is left to fail and show them the error.
 */
const NEVER_FAILS = " || exit 0";

export interface InstalledHook {
  /** Where it is in the settings: `hooks`, the event, its group's index, `hooks`, and its index in the group. */
  path: (string | number)[];
  command: string;
  /** Absent unless setup wrote it. */
  ownProgram?: string;
  isAlone: boolean;
}

/** A client gives a hook to a POSIX shell, which for Claude Code on Windows is Git Bash. */
export function hookLine({ event, args }: Hook, command: CommandLine): string {
  const line = shellLine([...command, ...args].map((word) => withForwardSlashes(word)));
  return event === "SessionStart" ? line : line + NEVER_FAILS;
}

export function hookGroup({ matcher, timeout }: Hook, command: string): JsonObject {
  return { matcher, hooks: [{ type: "command", command, timeout }] };
}

/** The entries of a scope that run `wanted`. @throws {ToolError} naming the file, if it cannot be parsed. */
export function findHooks(config: Config, wanted: Hook): InstalledHook[] {
  const { event, matcher, args } = wanted;
  const wantedLine = hookLine(wanted, commandFor(config.scope));
  return readList(config, ["hooks", event]).flatMap((group, groupAt) => {
    if (!isObject(group) || !Array.isArray(group.hooks)) return [];
    const isAlone = group.hooks.length === 1;
    return group.hooks.flatMap((hook: unknown, hookAt): InstalledHook[] => {
      const command = isObject(hook) && typeof hook.command === "string" ? hook.command : "";
      const [program = ""] = shellWords(command.replace(NEVER_FAILS, "")) ?? [];
      const runsAnotherCopy = command === hookLine(wanted, [program]) && mayBeCopy(program);
      const isOwn = group.matcher === matcher && (command === wantedLine || runsAnotherCopy);
      if (!isOwn && !new RegExp(String.raw`throughline\S*\s+${args[0]}\b`, "i").test(command)) return [];
      const path = ["hooks", event, groupAt, "hooks", hookAt];
      return [{ path, command, isAlone, ownProgram: isOwn ? program : undefined }];
    });
  });
}

/** A copy that has gone may have had any name. */
function mayBeCopy(program: string): boolean {
  return isAbsolute(program) && (/^throughline/i.test(basename(program)) || !isExecutableFile(program));
}

// The hooks that setup installs. Claude Code and Codex keep them in JSON of the same shape.
import { basename, isAbsolute } from "node:path";
import { objectAt, parseSettings } from "../../shared/client_settings.ts";
import { brokenFile } from "../../shared/errors.ts";
import { withForwardSlashes } from "../../shared/platform.ts";
import { shellLine, shellWords } from "../../shared/process/shell_words.ts";
import { isExecutableFile } from "../../shared/process/which.ts";
import { isObject, type JsonObject, sameValue } from "../../shared/values.ts";
import { throughlineCommand } from "./own_entries.ts";

export interface Hook {
  event: string;
  matcher?: string;
  subcommand: "brief" | "hook" | "prove-hook";
  /** In seconds. */
  timeout?: number;
}

export const HOOKS: readonly Hook[] = [
  // Each way in which a conversation begins without its earlier context.
  { event: "SessionStart", matcher: "startup|resume|clear|compact", subcommand: "brief" },
  // Codex reads files through Bash, and its apply_patch answers to Edit and Write.
  { event: "PreToolUse", matcher: "Read|Edit|Write|NotebookEdit|Bash", subcommand: "hook" },
  { event: "UserPromptSubmit", subcommand: "hook" },
  { event: "SubagentStart", subcommand: "hook" },
  { event: "PostCompact", subcommand: "hook" },
];

export const PROVE_TIMEOUT_S = 900;

/** Installed only by `setup --prove`. */
export const PROVE_HOOKS: readonly Hook[] = [
  { event: "SessionStart", subcommand: "prove-hook" },
  { event: "Stop", subcommand: "prove-hook", timeout: PROVE_TIMEOUT_S },
];

export interface InstalledHook {
  /** Where it is in the settings: `hooks`, the event, its group's index, `hooks`, and its index in the group. */
  path: (string | number)[];
  command: string;
  /** Absent unless setup wrote it. */
  ownProgram?: string;
  isAlone: boolean;
}

/** A client gives a hook to a POSIX shell, which for Claude Code on Windows is Git Bash. */
export function hookLine({ subcommand }: Hook): string {
  return shellLine(throughlineCommand(subcommand).map((word) => withForwardSlashes(word)));
}

export function hookGroup(hook: Hook): JsonObject {
  return { matcher: hook.matcher, hooks: [{ type: "command", command: hookLine(hook), timeout: hook.timeout }] };
}

/** The entries of a settings file that run `wanted`. @throws {ToolError} naming the file, if it cannot be parsed. */
export function findHooks(wanted: Hook, text: string | undefined, file: string): InstalledHook[] {
  const { event, matcher, subcommand } = wanted;
  const { [event]: groups = [] } = objectAt(parseSettings(text, file), ["hooks"], file);
  if (!Array.isArray(groups)) throw brokenFile(file, `does not hold a list as hooks.${event}`);
  return groups.flatMap((group: unknown, groupAt) => {
    if (!isObject(group) || !Array.isArray(group.hooks)) return [];
    const isAlone = group.hooks.length === 1;
    return group.hooks.flatMap((hook: unknown, hookAt): InstalledHook[] => {
      const command = isObject(hook) && typeof hook.command === "string" ? hook.command : "";
      const words = shellWords(command) ?? [];
      const isOwn = group.matcher === matcher && (command === hookLine(wanted) || runsAnotherCopy(words, subcommand));
      if (!isOwn && !new RegExp(String.raw`throughline\S*\s+${subcommand}\b`, "i").test(command)) return [];
      const path = ["hooks", event, groupAt, "hooks", hookAt];
      return [{ path, command, isAlone, ownProgram: isOwn ? words[0] : undefined }];
    });
  });
}

/** A copy that has gone may have had any name. */
function runsAnotherCopy([program = "", ...args]: readonly string[], subcommand: string): boolean {
  return sameValue(args, [subcommand]) && isAbsolute(program) &&
    (/^throughline/i.test(basename(program)) || !isExecutableFile(program));
}

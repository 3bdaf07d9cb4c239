import { basename, isAbsolute } from "node:path";
import { objectAt, parseSettings } from "../../shared/client_settings.ts";
import { brokenFile } from "../../shared/errors.ts";
import { withForwardSlashes } from "../../shared/platform.ts";
import { shellLine, shellWords } from "../../shared/process/shell_words.ts";
import { isExecutableFile } from "../../shared/process/which.ts";
import { isObject, type JsonObject, sameValue } from "../../shared/values.ts";
import { throughlineCommand } from "./own_entries.ts";

export const HOOK_PATH = ["hooks", "SessionStart"] as const;

/** Each way in which a conversation begins without its earlier context. */
const MATCHER = "startup|resume|clear|compact";

export interface BriefHook {
  /** Its group's index under `SessionStart`, and its own within the group. */
  at: [group: number, hook: number];
  command: string;
  /** Absent unless setup wrote it. */
  ownProgram?: string;
  isAlone: boolean;
}

/** Claude Code gives a hook to a POSIX shell, which on Windows is Git Bash. */
export function briefHookLine(): string {
  return shellLine(throughlineCommand("brief").map((word) => withForwardSlashes(word)));
}

export function briefHookGroup(): JsonObject {
  return { matcher: MATCHER, hooks: [{ type: "command", command: briefHookLine() }] };
}

/** The hooks in a settings file that run `brief`. @throws {ToolError} naming the file, if it cannot be parsed. */
export function findBriefHooks(text: string | undefined, file: string): BriefHook[] {
  const settings = parseSettings(text, file);
  const { SessionStart: groups = [] } = objectAt(settings, ["hooks"], file);
  if (!Array.isArray(groups)) throw brokenFile(file, "does not hold a list as hooks.SessionStart");
  return groups.flatMap((group: unknown, groupAt) => {
    if (!isObject(group) || !Array.isArray(group.hooks)) return [];
    const isAlone = group.hooks.length === 1;
    return group.hooks.flatMap((hook: unknown, hookAt): BriefHook[] => {
      const command = isObject(hook) && typeof hook.command === "string" ? hook.command : "";
      const words = shellWords(command) ?? [];
      const isOwn = group.matcher === MATCHER && (command === briefHookLine() || isBriefOfAnotherCopy(words));
      if (!isOwn && !/throughline\S*\s+brief\b/i.test(command)) return [];
      return [{ at: [groupAt, hookAt], command, isAlone, ownProgram: isOwn ? words[0] : undefined }];
    });
  });
}

/** A copy that has gone may have had any name. */
function isBriefOfAnotherCopy([program = "", ...args]: readonly string[]): boolean {
  return sameValue(args, ["brief"]) && isAbsolute(program) &&
    (/^throughline/i.test(basename(program)) || !isExecutableFile(program));
}

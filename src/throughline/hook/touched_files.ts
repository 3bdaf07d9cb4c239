// The files that a tool call reads or edits. Codex has no tool for reading, so shell commands count too.
import { resolve } from "node:path";
import { isFile } from "../../shared/try_fs.ts";
import { asObject } from "../../shared/values.ts";
import type { HookInput } from "../clients/hook_input.ts";

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
/** An operator, or a word with its quotes. */
const SHELL_TOKEN = /[;&|()<\n]|>+|(?:'[^']*'|"[^"]*"|\\.|[^\s;&|()<>'"\\])+/g;
/** The rest of a longer command is a script or the text of a file. */
const MAX_TOKENS = 300;

/** As absolute paths. A file that is being created counts. */
export function touchedFiles({ cwd, fields }: HookInput): string[] {
  const { file_path, notebook_path, path, command } = asObject(fields.tool_input);
  const named = [file_path, notebook_path, path].filter((path) => typeof path === "string" && path !== "");
  if (typeof command !== "string") return named.map((path) => resolve(cwd, String(path)));
  const patched = [...command.matchAll(PATCHED_FILE)].map(([, path = ""]) => resolve(cwd, path.trim()));
  return [...new Set(patched.length > 0 ? patched : filesInCommand(command, cwd))];
}

/** The words that name a file, and the targets of `>`. Nothing is expanded or run. */
function filesInCommand(command: string, cwd: string): string[] {
  const words = (command.match(SHELL_TOKEN) ?? []).slice(0, MAX_TOKENS)
    .map((token) => token.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, "$1$2$3"));
  let folder = cwd;
  return words.flatMap((word, at) => {
    const [path, previous] = [resolve(folder, word), words[at - 1] ?? ""];
    if (previous === "cd") folder = path;
    return (/^>+$/.test(previous) && word !== "&" && word !== "/dev/null") || isFile(path) ? [path] : [];
  });
}

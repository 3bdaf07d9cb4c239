import { basename } from "node:path";
import { realPath } from "../shared/try_fs.ts";
import { type CommandLine, ownCommand, ownFile } from "../shared/process/own_command.ts";
import { IS_COMPILED } from "../shared/runtime.ts";

const NAME = "gsd-workflow";
const PERMISSIONS = ["--allow-read", "--allow-write", "--allow-env", "--allow-run"];

/** The command line that starts this program again, whether it is a binary, a bundle or `throughline NAME`. */
export function selfCommand(): CommandLine {
  return [...ownCommand(PERMISSIONS), ...Deno.args[0] === NAME ? [NAME] : []];
}

/** Whether a command would start this program, so that mounting it would recurse. */
export function namesSelf(command: string, args: readonly string[] = []): boolean {
  const real = realPath(command);
  if ([command, real ?? ""].some((path) => /^(gsd-workflow|throughline)(\.exe)?$/i.test(basename(path)))) return true;
  const own = realPath(ownFile());
  return own !== undefined && (IS_COMPILED ? real === own : args.some((arg) => realPath(arg) === own));
}

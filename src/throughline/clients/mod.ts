import { which } from "../../shared/process/which.ts";
import { isFolder } from "../../shared/try_fs.ts";
import { claude } from "./claude.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor, kiro, vscode } from "./editors.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export const CLIENTS: readonly Client[] = [claude, codex, gemini, copilot, opencode, cursor, vscode, kiro];

/**
 * The clients whose program is on `PATH`, or whose folder the user has.
 *
 * @example
 * ```ts
 * console.log(installedClients(Deno.cwd()).map(({ title }) => title));
 * ```
 */
export function installedClients(root: string): Client[] {
  const env = Deno.env.toObject();
  return CLIENTS.filter(({ programs, paths }) =>
    programs.some((name) => which(name)) || isFolder(paths(root, env).user.folder)
  );
}

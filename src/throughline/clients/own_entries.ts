// What setup writes into a client's settings, and how it knows its own work again without keeping a record.
import { basename, isAbsolute } from "node:path";
import { type CommandLine, ownCommand } from "../../shared/process/own_command.ts";
import { isExecutableFile } from "../../shared/process/which.ts";
import type { Launch, Scope } from "./client.ts";

const BUNDLE_PERMISSIONS = ["--allow-read", "--allow-write", "--allow-env", "--allow-sys=hostname", "--allow-run"];

export function throughlineCommand(...args: string[]): CommandLine {
  return [...ownCommand(BUNDLE_PERMISSIONS), ...args];
}

/** With this name and no prefix, the model sees `mcp__gdd_state__get`, which the pipeline's skills call. */
export function registeredName(server: string): string {
  return server === "gdd-state" ? "gdd_state" : server;
}

export function serverArguments(server: string, scope: Scope): string[] {
  // In every repository that the user opens, the relay would otherwise run a pinned command unasked.
  return server === "gsd-workflow" && scope === "user" ? [server, "--trust", "strict"] : [server];
}

export function wantedLaunch(server: string, scope: Scope): Launch {
  const line = throughlineCommand(...serverArguments(server, scope));
  return { line, env: server === "gdd-state" ? { GDD_TOOL_PREFIX: "" } : {} };
}

/** Whether `line` gives exactly `args` to this executable, to another copy of it, or to one that has gone. */
export function isOwnLine(line: readonly string[], args: readonly string[]): boolean {
  const [program = "", ...rest] = line;
  if (isSame(line, throughlineCommand(...args))) return true;
  return isSame(rest, args) && isAbsolute(program) &&
    (/^throughline/i.test(basename(program)) || !isExecutableFile(program));
}

export function isOwnLaunch({ line, env }: Launch, server: string, scope: Scope): boolean {
  return isOwnLine(line, serverArguments(server, scope)) && isSame(env, wantedLaunch(server, scope).env);
}

export function isSame(left: unknown, right: unknown): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

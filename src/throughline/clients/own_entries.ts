// What setup writes into a client's settings, and how it knows its own work again without keeping a record.
import { type CommandLine, ownCommand } from "../../shared/process/own_command.ts";
import type { Launch, Scope } from "./client.ts";

/** No server reads this variable. It tells setup's entries from the same ones made by hand. */
export const SETUP_MARK = "THROUGHLINE_SETUP";

const BUNDLE_PERMISSIONS = ["--allow-read", "--allow-write", "--allow-env", "--allow-sys=hostname", "--allow-run"];

export function throughlineCommand(...args: string[]): CommandLine {
  return [...ownCommand(BUNDLE_PERMISSIONS), ...args];
}

/** With this name and no prefix, the model sees `mcp__gdd_state__get`, which the pipeline's skills call. */
export function registeredName(server: string): string {
  return server === "gdd-state" ? "gdd_state" : server;
}

export function wantedLaunch(server: string, scope: Scope): Launch {
  // In every repository that the user opens, the relay would otherwise run a pinned command unasked.
  const trust = server === "gsd-workflow" && scope === "user" ? ["--trust", "strict"] : [];
  const env = { ...server === "gdd-state" && { GDD_TOOL_PREFIX: "" }, [SETUP_MARK]: "1" };
  return { line: throughlineCommand(server, ...trust), env };
}

export function isOwnLaunch(launch: Launch | undefined): boolean {
  return launch !== undefined && SETUP_MARK in launch.env;
}

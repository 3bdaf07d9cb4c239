// What setup writes into a client's settings, and how it knows its own work again without keeping a record.
import { type CommandLine, ownCommand } from "../../shared/process/own_command.ts";
import { ownValue } from "../../shared/values.ts";
import { SERVERS } from "../servers.ts";
import { type Client, type Config, type Launch, launchOf, type Scope } from "./client.ts";
import { readServers } from "./config_file.ts";

/** No server reads this variable. It tells setup's entries from the same ones made by hand. */
export const SETUP_MARK = "THROUGHLINE_SETUP";

/** Nor this one. It names the tools that the user had allowed before setup, whose rules `--remove` leaves. */
export const ALLOWED_BEFORE = "THROUGHLINE_ALLOWED_BEFORE";

const BUNDLE_PERMISSIONS = ["--allow-read", "--allow-write", "--allow-env", "--allow-sys=hostname", "--allow-run"];

export function throughlineCommand(...args: string[]): CommandLine {
  return [...ownCommand(BUNDLE_PERMISSIONS), ...args];
}

/** The project scope is committed, so it holds no path of this machine. */
export function commandFor(scope: Scope): CommandLine {
  return scope === "project" ? ["throughline"] : throughlineCommand();
}

/** As `gdd_state` with no prefix, the model sees `mcp__gdd_state__get`, which the pipeline's skills call. */
export function registeredName({ serverNames = { "gdd-state": "gdd_state" } }: Client, server: string): string {
  return serverNames[server] ?? server;
}

export function wantedLaunch(server: string, command: CommandLine): Launch {
  return {
    line: [...command, server],
    env: { ...server === "gdd-state" && { GDD_TOOL_PREFIX: "" }, [SETUP_MARK]: "1" },
  };
}

export function isOwnLaunch(launch: Launch | undefined): launch is Launch {
  return launch !== undefined && SETUP_MARK in launch.env;
}

/** The servers that setup has registered in a scope. A file that cannot be read has none. */
export function ownServers(config: Config): string[] {
  try {
    const entries = readServers(config);
    return SERVERS.map(({ name }) => name)
      .filter((server) => isOwnLaunch(launchOf(ownValue(entries, registeredName(config.client, server)))));
  } catch {
    return [];
  }
}

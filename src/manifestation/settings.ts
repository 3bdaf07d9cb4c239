import { isAbsolute, join, resolve } from "node:path";
import { ToolError } from "../shared/errors.ts";
import { userBaseFolder } from "../shared/platform.ts";
import { withoutGitLocation } from "../shared/process/git.ts";
import { refuseUnexpanded } from "../shared/storage/folders.ts";
import { LONGEST_TIMER_MS } from "../shared/time.ts";
import { quote } from "../shared/values.ts";

export type Variables = Record<string, string>;

/** The folder for the registry and the approvals, which must lie outside every repository. */
export function homeFolder(env: Variables): string {
  const given = env.MANIFESTATION_HOME?.trim();
  if (given && !isAbsolute(given)) throw badSetting("MANIFESTATION_HOME", given, "an absolute path");
  const state = userBaseFolder("state", env);
  const home = given ? resolve(given) : state && join(state, "manifestation");
  if (!home) throw badSetting("MANIFESTATION_HOME", "", "an absolute path, since there is no home directory");
  refuseUnexpanded(home);
  return home;
}

export function testTimeoutMs(env: Variables): number {
  return timeLimit(env, "MANIFESTATION_TEST_TIMEOUT_S", 600);
}

export function agentTimeoutMs(env: Variables): number {
  return timeLimit(env, "MANIFESTATION_AGENT_TIMEOUT_S", 1800);
}

export function probeBudgetMs(env: Variables): number {
  return timeLimit(env, "MANIFESTATION_PROBE_BUDGET_S", 60);
}

function timeLimit(env: Variables, name: string, defaultSeconds: number): number {
  const text = env[name]?.trim();
  const seconds = text ? Number(text) : defaultSeconds;
  if (!(seconds > 0)) throw badSetting(name, text, "a number of seconds above 0");
  return Math.min(seconds * 1000, LONGEST_TIMER_MS);
}

export function badSetting(name: string, value: string | undefined, wanted: string): ToolError {
  const message = `${name} cannot be ${quote(value)}. Set it to ${wanted}, then start the server again.`;
  return new ToolError("validation", "BAD_SETTING", message, { name });
}

/** The environment for whatever runs the project's code. */
export function projectVariables(env: Variables): Variables {
  // Inherited from a test runner, this makes `node --test` report to that runner and always exit 0.
  const { NODE_TEST_CONTEXT: _runner, ...rest } = withoutGitLocation(env);
  // Python trusts cached bytecode whose source has the same size and second, which two quick commits can share.
  return { ...rest, PYTHONDONTWRITEBYTECODE: "1" };
}

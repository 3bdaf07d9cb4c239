// GSD's own variables for naming a server.
import { resolve } from "node:path";
import { isFolder } from "../../shared/try_fs.ts";
import type { Environment } from "../../shared/platform.ts";
import { isTextList, isTextMap, tryParseJson } from "../../shared/values.ts";
import { namesSelf } from "../self.ts";
import { variable } from "../settings.ts";
import { findProgram } from "./find_program.ts";
import type { Entry, Refusal, Server, Trace } from "./findings.ts";

const COMMAND = "GSD_WORKFLOW_MCP_COMMAND";
const ARGS = "GSD_WORKFLOW_MCP_ARGS";
const ENV = "GSD_WORKFLOW_MCP_ENV";
const CWD = "GSD_WORKFLOW_MCP_CWD";

export const OVERRIDE_VARIABLES: readonly string[] = [COMMAND, ARGS, ENV, CWD];

export function findOverride(
  defaults: () => Pick<Entry, "cwd" | "env">,
  env: Environment,
  trace: Trace,
): Server | Refusal | undefined {
  const command = variable(env, COMMAND)?.trim();
  if (!command) return trace.skipped("override", `${COMMAND} is not set`);
  const invalid = (name: string, problem: string): Refusal =>
    trace.failed("override", {
      reason: "override-invalid",
      problem: `${name} ${problem}.`,
      remedy: `Correct ${name}, or unset ${COMMAND}.`,
    });

  const args = tryParseJson(variable(env, ARGS) ?? "[]");
  if (!isTextList(args)) return invalid(ARGS, "is not a JSON array of strings");
  const extra = tryParseJson(variable(env, ENV) ?? "{}");
  if (!isTextMap(extra)) return invalid(ENV, "is not a JSON object of strings");
  if (variable(env, "GSDW_ACTIVE_OVERRIDE") === command) {
    return trace.skipped("override", "is already running, and started this program", command);
  }

  const base = defaults();
  const cwd = resolve(base.cwd, variable(env, CWD) ?? ".");
  const program = findProgram(command, { ...env, ...extra }, cwd);
  if (namesSelf(program ?? command, args)) {
    return trace.skipped("override", "names this program, so following it would recurse", command);
  }
  if (!isFolder(cwd)) return invalid(CWD, `names ${cwd}, which is not a folder`);
  if (!program) return invalid(COMMAND, `names ${command}, which is missing or not executable`);
  trace.matched("override", `named by ${COMMAND}`, program);
  const entry = { command, args, cwd, env: { ...base.env, ...extra } };
  return { source: "override", entry, program, guard: { GSDW_ACTIVE_OVERRIDE: command } };
}

import { counted } from "../../shared/amounts.ts";
import { print, printEnvelope } from "../../shared/cli/output.ts";
import type { Invocation } from "../../shared/cli/program.ts";
import { ToolError } from "../../shared/errors.ts";
import { failure, success } from "../../shared/tools/envelope.ts";
import { messageOf } from "../../shared/values.ts";
import { packageRoot } from "../project.ts";
import { checkAgents } from "./agent_checks.ts";
import { type Finding, problem } from "./finding.ts";
import { checkGit, checkGsd } from "./program_checks.ts";
import { optionOf, readRegistrations, type Registration } from "./registrations.ts";
import { checkHooks, checkServers } from "./server_checks.ts";
import { checkDecisions, checkLocks, checkPipelineState, checkProjects } from "./state_checks.ts";
import { checkStrayFolders } from "./stray_folders.ts";
import { checkWriteAccess } from "./write_access.ts";

type Check = (root: string, registrations: readonly Registration[]) => Finding[] | Promise<Finding[]>;

const CHECKS: readonly [name: string, Check][] = [
  ["servers", checkServers],
  ["hook", checkHooks],
  ["git", checkGit],
  ["agent", checkAgents],
  ["gsd", checkGsd],
  ["access", checkWriteAccess],
  ["locks", checkLocks],
  ["state", checkPipelineState],
  ["state", checkDecisions],
  ["state", checkProjects],
  ["folders", checkStrayFolders],
];

const SERVER_VARIABLE = /^(GDD_\w+_PATH|DECISION_STATE_DIR|MANIFESTATION_\w+|GSDW?_\w+)$/;
const LABELS: Record<Finding["status"], string> = { ok: "ok", warning: "warning", problem: "PROBLEM" };

export async function doctorCommand(invocation: Invocation): Promise<number> {
  const root = packageRoot(invocation);
  const { registrations, unreadable } = readRegistrations(root);
  adoptSettings(registrations);
  const findings = [...unreadable, ...await runChecks(root, registrations)];

  const problems = findings.filter(({ status }) => status === "problem").length;
  const verdict = problems === 0 ? "No problems." : `${counted(problems, "problem")} to put right.`;
  if (invocation.has("json")) {
    const data = { project: root, findings };
    const failed = failure(new ToolError("state_conflict", "CHECK_FAILED", verdict, data));
    return printEnvelope(problems === 0 ? success(data) : failed, { json: true });
  }
  print([`Checking ${root}`, "", ...findings.flatMap(describe), "", verdict].join("\n"));
  return problems === 0 ? 0 : 1;
}

/** One check that cannot be made must not hide the others. A fault that stops several is one problem. */
async function runChecks(root: string, registered: readonly Registration[]): Promise<Finding[]> {
  const outcomes = await Promise.all(CHECKS.map(async ([name, check]) => {
    try {
      return { name, findings: await check(root, registered) };
    } catch (error) {
      return { name, fault: messageOf(error) };
    }
  }));
  return outcomes.flatMap((outcome) => {
    if (outcome.findings) return outcome.findings;
    const [first, ...others] = outcomes.filter(({ fault }) => fault === outcome.fault);
    if (first !== outcome) return [];
    const also = others.length > 0 ? `, and neither could ${others.map(({ name }) => name).join(", ")}` : "";
    const message = `This could not be checked${also}. ${outcome.fault}`;
    return [problem(outcome.name, message, "Put that right, then run doctor again.")];
  });
}

/** Takes over the paths and agent that the user registered the servers with, to look where they do. */
function adoptSettings(registrations: readonly Registration[]): void {
  for (const registration of registrations.filter(({ config }) => config.scope !== "project").toReversed()) {
    const stateDir = optionOf(registration, "state-dir");
    const variables = { ...registration.env, ...stateDir && { DECISION_STATE_DIR: stateDir } };
    for (const [name, value] of Object.entries(variables)) if (SERVER_VARIABLE.test(name)) Deno.env.set(name, value);
  }
}

function describe(finding: Finding): string[] {
  const head = `${LABELS[finding.status].padEnd(9)}${finding.check.padEnd(10)}`;
  const lines = [finding.message, ...finding.status === "ok" ? [] : [`Remedy: ${finding.remedy}`]];
  return lines.flatMap((line) => line.split("\n")).map((line, at) =>
    (at === 0 ? head : " ".repeat(head.length)) + line
  );
}

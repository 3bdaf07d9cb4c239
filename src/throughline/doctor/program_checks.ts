import { parse } from "node:path";
import { checkMount } from "../../gsd_workflow/mod.ts";
import { checkAgent } from "../../manifestation/mod.ts";
import { runCommand } from "../../shared/process/run_command.ts";
import { which } from "../../shared/process/which.ts";
import { clip, messageOf } from "../../shared/values.ts";
import type { AgentClient } from "../clients/client.ts";
import { CLIENTS, runClient } from "../clients/mod.ts";
import { type Finding, ok, problem, warning } from "./finding.ts";
import { optionOf, type Registration } from "./registrations.ts";

const GIT_TIMEOUT_MS = 20_000;

export async function checkGit(): Promise<Finding[]> {
  const remedy = "Install git and put it on PATH. manifestation cannot work without it.";
  const git = which("git");
  if (!git) return [problem("git", "git is not on PATH.", remedy)];
  // macOS has a git that only offers to install git.
  const { code, stdout, stderr } = await runCommand(git, ["--version"], { timeoutMs: GIT_TIMEOUT_MS });
  if (code === 0) return [ok("git", stdout.trim())];
  return [problem("git", `${git} does not run. ${clip(stderr.trim(), 300)}`, remedy)];
}

/** One client that works is enough, but manifestation needs the particular agent that it is set to use. */
export async function checkAgents(root: string, registrations: readonly Registration[]): Promise<Finding[]> {
  const installed = CLIENTS.filter(({ id }) => which(id));
  const manifestation = registrations.find(({ server }) => server === "manifestation");
  const ownAgent = ["MANIFESTATION_AGENT_COMMAND", "MANIFESTATION_CLAUDE"].some((name) => Deno.env.get(name)?.trim());
  const logins = await Promise.all(installed.map((client) => checkLogin(client, root)));
  const anyWorks = logins.some(({ status }) => status === "ok");
  const findings = logins.map((login): Finding =>
    login.status === "problem" && anyWorks ? { ...login, status: "warning" } : login
  );
  if (installed.length === 0 && !ownAgent) {
    const remedy = "Install Claude Code or Codex, and put it on PATH.";
    return [problem("agent", "No agent CLI was found: neither claude nor codex is on PATH.", remedy)];
  }
  const isClaudeReported = findings.some((login, at) => installed[at]?.id === "claude" && login.status !== "warning");
  if (!ownAgent && (!manifestation || isClaudeReported)) return findings;

  const agent = await checkAgent(root);
  if (agent.ok) return [...findings, ok("agent", `manifestation can run its agent, ${agent.agent}.`)];
  const remedy = "Put that right, or do without it: throughline setup --remove --only manifestation";
  return [...findings, problem("agent", `manifestation cannot run its agent. ${agent.problem}`, remedy)];
}

async function checkLogin(client: AgentClient, root: string): Promise<Finding> {
  try {
    // Asked away from the repository, whose settings may name a command that supplies the key.
    if (await client.isLoggedIn((args) => runClient(client.id, args, parse(root).root))) {
      return ok("agent", `${client.title} is installed and logged in.`);
    }
    return problem("agent", `${client.title} is not logged in.`, client.loginRemedy);
  } catch (error) {
    return problem("agent", `${client.title} cannot be asked about its login. ${messageOf(error)}`, client.loginRemedy);
  }
}

export async function checkGsd(root: string, registrations: readonly Registration[]): Promise<Finding[]> {
  // The first is the one in the narrowest scope, which the client uses.
  const relay = registrations.find(({ server }) => server === "gsd-workflow");
  const trust = relay && optionOf(relay, "trust");
  const { status, problem: fault, warnings } = await checkMount(root, Deno.env.toObject(), trust);
  const doubts = warnings.map((message) => warning("gsd", message, "See: throughline gsd-workflow discover"));
  if (fault) {
    const remedy = fault.remedy.replace(/\bgsd-workflow (?=init|trust)/g, "throughline $&");
    return [problem("gsd", `GSD's tools cannot be mounted (${status.reason}). ${fault.message}`, remedy), ...doubts];
  }
  const outcome = status.reason === "disabled" ? "Mounting is switched off." : "This is not a GSD project.";
  return [ok("gsd", status.mounted ? `GSD's server was found (${status.source}).` : outcome), ...doubts];
}

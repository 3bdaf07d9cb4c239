import { checkMount } from "../../gsd_workflow/mod.ts";
import { runCommand } from "../../shared/process/run_command.ts";
import { which } from "../../shared/process/which.ts";
import { clip } from "../../shared/values.ts";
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

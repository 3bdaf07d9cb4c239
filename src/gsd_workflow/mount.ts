// The decision to mount: discovery, then trust.
import type { Environment } from "../shared/platform.ts";
import { redact, redactText } from "../shared/storage/redact.ts";
import { messageOf } from "../shared/values.ts";
import { discover, type Discovery, projectFolder, type Refused } from "./discovery/discover.ts";
import type { Entry, Reason, Refusal, Source, Supplied, TraceStep } from "./discovery/findings.ts";
import { findCli } from "./discovery/installation.ts";
import { isStandardPin } from "./discovery/standard_pin.ts";
import type { TrustMode } from "./settings.ts";
import { readApprovals, trustStorePath } from "./trust_store.ts";

/** What `discover --json` prints. An entry's environment is shown as names only, since values may be secret. */
export type MountStatus = {
  mounted: boolean;
  source: Source | null;
  reason: Reason | null;
  remedy: string | null;
  root: string | null;
  projectSupplied: boolean;
  entry: (Omit<Entry, "env"> & { env: string[] }) | null;
  trace: TraceStep[];
};

export async function decideMount(project: string, env: Environment, trust: TrustMode): Promise<Discovery> {
  const discovery = await discover(project, env);
  const { server } = discovery;
  const supplied = server?.supplied;
  if (!supplied || trust === "audit") return discovery;
  const folder = projectFolder(discovery);
  if (server.source === "pin" && folder && isStandardPin(server, folder, env)) {
    discovery.trace.matched("trust", "starts only the installed GSD's own server", supplied.path);
    return { ...discovery, server: { ...server, supplied: undefined } };
  }
  const problem = whyUnapproved(supplied, env, folder);
  if (problem) {
    const remedy = "Run gsd-workflow trust in the project to see the command and approve it.";
    return refuse(discovery, "trust", { reason: "untrusted", problem, remedy });
  }
  discovery.trace.matched("trust", "approved", supplied.path);
  return discovery;
}

export function refuse(discovery: Discovery, rule: string, refusal: Refusal): Refused {
  return { ...discovery, refusal: discovery.trace.failed(rule, refusal) };
}

export function statusOf({ server, refusal, root, trace }: Discovery): MountStatus {
  const entry = refusal ? undefined : server.entry;
  return redact({
    mounted: entry !== undefined,
    source: server?.source ?? null,
    reason: refusal?.reason ?? null,
    remedy: refusal?.remedy ?? null,
    root: root ?? null,
    projectSupplied: server?.supplied !== undefined,
    entry: entry ? { ...entry, env: Object.keys(entry.env) } : null,
    trace: trace.steps,
  });
}

export function explain({ reason, problem, remedy }: Refusal): string {
  return redactText(`GSD's tools are not mounted (${reason}). ${problem} ${remedy}`);
}

/** Someone who switched the mount off, or who has no GSD at all, is not told again in every project. */
export function shouldWarn({ reason }: Refusal, env: Environment): boolean {
  return reason !== "disabled" && (reason !== "not-a-project" || findCli(env) !== undefined);
}

function whyUnapproved({ path, digest }: Supplied, env: Environment, project?: string): string | undefined {
  try {
    const approval = readApprovals(trustStorePath(env, project)).find((candidate) => candidate.path === path);
    if (approval?.digest === digest) return undefined;
    return `The command from ${path} ${approval ? "has changed since it was approved" : "has not been approved"}.`;
  } catch (error) {
    return `The command from ${path} cannot be checked. ${messageOf(error)}`;
  }
}

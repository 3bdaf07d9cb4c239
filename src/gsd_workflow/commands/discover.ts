import { choiceOption } from "../../shared/cli/option_values.ts";
import { columns, print } from "../../shared/cli/output.ts";
import { type Invocation, UsageError } from "../../shared/cli/program.ts";
import { redactText } from "../../shared/storage/redact.ts";
import type { Discovery } from "../discovery/discover.ts";
import { PIN_KEY } from "../discovery/pin.ts";
import { EXIT } from "../exit_codes.ts";
import { acpServer, KIRO_SERVER_NAME, kiroServers, projectArgument, selfLaunch, throughShell } from "../launches.ts";
import { decideMount, explain, refuse, statusOf } from "../mount.ts";
import { escapedLine, notice, warn } from "../notices.ts";
import { startFailure } from "../relay/serve.ts";
import { trustMode } from "../settings.ts";
import { type Probe, probe } from "./probe.ts";

const FORMATS = ["acp", "kiro", "mcp-json"] as const;

type Format = typeof FORMATS[number];

export const DIRECT_WARNING: string =
  "A direct mount adds no idempotency key, so current GSD refuses every change from an agent that sends none, " +
  "such as kiro. It logs no events either.";

export async function discoverCommand(invocation: Invocation): Promise<number> {
  const format = formatOf(invocation);
  const env = Deno.env.toObject();
  const trust = trustMode(invocation.value("trust"), env, warn);
  let discovery = await decideMount(invocation.value("project") ?? ".", env, trust);
  discovery.trace.warnings.forEach(warn);

  let probed: Probe | undefined;
  if (invocation.has("probe") && !discovery.refusal) {
    const outcome = await probe(discovery, env);
    if (typeof outcome === "string") {
      const remedy = "Repair or reinstall GSD, which needs Node 22 or later, or correct the entry that starts it.";
      discovery = refuse(discovery, "probe", { ...startFailure(outcome), remedy });
    } else discovery.trace.matched("probe", describeProbe(probed = outcome));
  }

  if (invocation.has("direct") && !discovery.refusal) warn(DIRECT_WARNING);
  if (format) {
    if (discovery.refusal) notice(explain(discovery.refusal));
    if (probed) notice(describeProbe(probed));
    const trustFlags = trust === "audit" || invocation.has("trust") ? ["--trust", trust] : [];
    print(JSON.stringify(mountIn(format, discovery, invocation.has("direct"), trustFlags)));
  } else if (invocation.has("json")) print(JSON.stringify({ ...statusOf(discovery), probe: probed }));
  else print(redactText(report(discovery)));
  return discovery.refusal ? EXIT.notMounted : EXIT.success;
}

function formatOf(invocation: Invocation): Format | undefined {
  const format = choiceOption(invocation, "format", FORMATS);
  if (!invocation.has("json")) return format ?? (invocation.has("direct") ? "mcp-json" : undefined);
  if (format) throw new UsageError("--json explains the mount, while --format prints it. Give one or the other.");
  return undefined;
}

function mountIn(format: Format, discovery: Discovery, direct: boolean, trustFlags: string[]): unknown {
  if (discovery.refusal) return format === "acp" ? [] : { mcpServers: {} };
  const { entry } = discovery.server;
  if (format === "mcp-json") return { mcpServers: { [PIN_KEY]: direct ? entry : selfLaunch(...trustFlags) } };
  const launch = direct ? throughShell(entry) : selfLaunch("--project", projectArgument(discovery), ...trustFlags);
  return format === "acp" ? [acpServer(KIRO_SERVER_NAME, launch)] : { mcpServers: kiroServers(launch) };
}

function describeProbe({ name, version, tools, hasCompletion }: Probe): string {
  return `${name} ${version} lists ${tools} tools; gsd_task_complete is ${hasCompletion ? "listed" : "NOT listed"}`;
}

function report({ trace, server, refusal }: Discovery): string {
  const rows = trace.steps.map(({ rule, outcome, path, detail }) =>
    [rule, outcome, path && !detail.includes(path) ? `${path}: ${detail}` : detail].map(escapedLine)
  );
  const conclusion = refusal
    ? `Not mounted (${refusal.reason}). ${refusal.remedy}`
    : `Mounted (${server.source}${server.supplied ? ", project-supplied" : ""}): ` +
      [server.entry.command, ...server.entry.args].join(" ");
  return `${columns(rows, "")}\n\n${escapedLine(conclusion)}`;
}

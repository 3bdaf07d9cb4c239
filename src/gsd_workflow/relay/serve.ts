import type { Invocation } from "../../shared/cli/program.ts";
import { serveMcp } from "../../shared/mcp/serve.ts";
import { messageOf } from "../../shared/values.ts";
import { audit } from "../audit.ts";
import { projectFolder } from "../discovery/discover.ts";
import type { Refusal } from "../discovery/findings.ts";
import { EventLog, eventLogPath } from "../events/event_log.ts";
import { EXIT } from "../exit_codes.ts";
import { decideMount, explain, refuse, shouldWarn, statusOf } from "../mount.ts";
import { notice, warn } from "../notices.ts";
import { startUpLimitMs, trustMode } from "../settings.ts";
import { Client } from "./client.ts";
import { Relay, type RelayEnd } from "./relay.ts";
import { statusServer } from "./status_server.ts";

/** We give up this long before the start-up limit, so that the client hears why before it gives up on us. */
const START_UP_MARGIN_MS = 5000;

export async function serve(invocation: Invocation): Promise<number> {
  const env = Deno.env.toObject();
  const trust = trustMode(invocation.value("trust"), env, warn);
  let discovery = await decideMount(invocation.value("project") ?? ".", env, trust);
  discovery.trace.warnings.forEach(warn);
  const log = new EventLog(eventLogPath(invocation.value("events"), env, warn), projectFolder(discovery));
  const client = new Client();
  let unanswered: string[] = [];

  if (!discovery.refusal) {
    audit(discovery.server, log);
    const limit = startUpLimitMs(env, warn);
    const silenceLimitMs = limit > START_UP_MARGIN_MS ? limit - START_UP_MARGIN_MS : limit / 2;
    let end: RelayEnd;
    try {
      end = await new Relay({ server: discovery.server, env, client, log, silenceLimitMs }).run();
    } catch (error) {
      end = { problem: messageOf(error), unanswered: [] };
    }
    if ("code" in end) {
      await client.flush();
      return end.code;
    }
    discovery = refuse(discovery, "start", startFailure(end.problem));
    unanswered = end.unanswered;
  }

  const { refusal } = discovery;
  const explanation = explain(refusal);
  log.append("unmounted", { reason: refusal.reason, remedy: refusal.remedy });
  if (invocation.has("require") || shouldWarn(refusal, env)) notice(explanation);
  if (invocation.has("require")) return EXIT.notMounted;

  const input = client.remainingLines(unanswered);
  await client.flush();
  await serveMcp(statusServer(statusOf(discovery), explanation), input);
  return EXIT.success;
}

export function startFailure(problem: string): Refusal {
  return { reason: "start-failed", problem, remedy: "Run gsd-workflow discover --probe in the project to see why." };
}

// One delegated turn, from discovery to its verdict.
import type { Invocation } from "../../shared/cli/program.ts";
import { type Environment, stopSignals } from "../../shared/platform.ts";
import { messageOf } from "../../shared/values.ts";
import { audit } from "../audit.ts";
import { projectFolder } from "../discovery/discover.ts";
import { EventLog, eventLogPath } from "../events/event_log.ts";
import { agentLaunch } from "../launches.ts";
import { decideMount, explain, shouldWarn } from "../mount.ts";
import { warn } from "../notices.ts";
import { permissionsVariable, startUpLimitMs, type Transport, transport, trustMode, turnLimitMs } from "../settings.ts";
import { Activity } from "./activity.ts";
import { checkChatRequest, runOverChat } from "./chat_transport.ts";
import { Evidence } from "./evidence.ts";
import { isInProject } from "./file_locations.ts";
import { jsonLinesOutput, plainOutput, type TurnVerdict } from "./output.ts";
import { readRequest } from "./request.ts";
import { type Turn, TurnError } from "./turn.ts";
import { judgeTurn } from "./verdict.ts";

export async function turnCommand(invocation: Invocation): Promise<number> {
  const env = Deno.env.toObject();
  const over = transport(invocation.value("transport"), env, warn);
  const trust = trustMode(invocation.value("trust"), env, warn);
  const { expected, ...request } = await readRequest(invocation);
  const permissions = request.permissions ?? permissionsVariable(env, warn);
  if (over === "chat") checkChatRequest(request.prompt, permissions);
  const interrupted = abortOnSignals();

  const discovery = await decideMount(invocation.value("project") ?? ".", env, trust);
  discovery.trace.warnings.forEach(warn);
  const root = projectFolder(discovery);
  const log = new EventLog(eventLogPath(undefined, env, warn), root);
  const output = invocation.has("jsonl") ? jsonLinesOutput() : plainOutput();
  const activity = new Activity(output);
  const turn = {
    ...request,
    permissions: permissions ?? "project",
    isInProject: (path: string): boolean => isInProject(path, discovery, env),
    activity,
    signal: interrupted,
    startUpLimitMs: startUpLimitMs(env, warn),
  };

  let evidence: Evidence | undefined;
  let error: TurnError | undefined;
  if (!discovery.refusal) {
    audit(discovery.server, log);
    evidence = new Evidence(env);
    const mount = { evidence, launch: agentLaunch(discovery, env, { trust, events: evidence.path }) };
    error = await takeTurn({ ...turn, mount, prompt: `${noteFor(expected)}\n\n${turn.prompt}` }, over, env);
    await evidence.close();
  } else if (expected) error = new TurnError("notMounted", explain(discovery.refusal));
  else {
    if (shouldWarn(discovery.refusal, env)) warn(explain(discovery.refusal));
    error = await takeTurn(turn, over, env);
  }

  const { warnings, ...verdict } = judgeTurn({ mounted: !!evidence, events: evidence?.events ?? [], expected, error });
  if (root !== undefined) logVerdict(verdict, log);
  activity.finish();
  warnings.forEach(warn);
  output.verdict(verdict);
  return verdict.exit;
}

function noteFor(expected: string | undefined): string {
  const task = expected ? ` When task ${expected} (milestone/slice/task) is done, call gsd_task_complete for it.` : "";
  return `[GSD's gsd_* tools are available. Work counts only once it is recorded with them.${task}]`;
}

function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const signal of stopSignals()) {
    Deno.addSignalListener(signal, () => controller.abort(new TurnError("interrupted", `Interrupted by ${signal}.`)));
  }
  return controller.signal;
}

/** Resolves to what went wrong, if anything did. Silence never ends a turn: an agent may think for long. */
async function takeTurn(turn: Turn, over: Transport, env: Environment): Promise<TurnError | undefined> {
  const limit = turnLimitMs(env, over, warn);
  const late = new AbortController();
  const message = `The turn passed its time limit of ${limit} ms. Raise GSDW_TURN_TIMEOUT_MS to allow more.`;
  const timer = setTimeout(() => late.abort(new TurnError("timeLimit", message)), limit);
  const limited = { ...turn, signal: AbortSignal.any([turn.signal, late.signal]) };
  try {
    if (over === "chat") await runOverChat(limited, env);
    else await (await import("./acp_transport.ts")).runOverAcp(limited);
    return undefined;
  } catch (error) {
    const hint = messageOf(error).includes("profileArn is required") ? " Choose a profile with: kiro-cli profile" : "";
    return new TurnError(error instanceof TurnError ? error.fault : "failure", messageOf(error) + hint);
  } finally {
    clearTimeout(timer);
  }
}

function logVerdict({ completions, exit }: TurnVerdict, log: EventLog): void {
  if (completions.length === 0) log.append("verdict", { task: null, verdict: "none", exit });
  for (const { ts: _ts, ...completion } of completions) log.append("verdict", { ...completion, exit });
}

import { basename } from "node:path";
import type { CommandLine } from "../../shared/process/own_command.ts";
import { finishesWithin } from "../../shared/time.ts";
import { asObject, isObject, type JsonObject, objectsIn, quote } from "../../shared/values.ts";
import { VERSION } from "../../shared/version.ts";
import { acpServer, isKiro, KIRO_SERVER_NAME, SERVER_NAME } from "../launches.ts";
import { warn } from "../notices.ts";
import { type AcpConnection, connectAgent } from "./acp_connection.ts";
import { statedPaths } from "./file_locations.ts";
import { MountWatch } from "./mount_watch.ts";
import { chooseEffort, chooseModel } from "./session_options.ts";
import { toToolCall } from "./tool_calls.ts";
import { checkStopReason, KILL_AFTER_MS, KIRO, type Turn, TurnError, unlessAborted } from "./turn.ts";

const PROTOCOL_VERSION = 1;
const CANCEL_GRACE_MS = 2000;
const END_OF_INPUT_GRACE_MS = 500;
const TOKEN_COUNTS = ["inputTokens", "outputTokens", "cachedReadTokens", "cachedWriteTokens", "totalTokens"];

/** Runs one turn over ACP. @throws {TurnError} for any ending but `end_turn`. */
export function runOverAcp(turn: Turn): Promise<void> {
  return new AcpTurn(turn).run();
}

class AcpTurn {
  readonly #turn: Turn;
  readonly #command: CommandLine;
  readonly #agent: AcpConnection;
  readonly #watch = new MountWatch();
  #serverName = SERVER_NAME;
  #sessionId: unknown;
  #hasAnswered = false;

  constructor(turn: Turn) {
    this.#turn = turn;
    this.#command = turn.agent ?? kiroCommand(turn);
    if (turn.mount) turn.mount.evidence.onEvent = (event) => this.#watch.onEvent(event);
    this.#agent = connectAgent(this.#command, {
      onNotification: (method, params) => this.#onNotification(method, params),
      onPermission: (params) => this.#choosePermission(params),
    });
  }

  async run(): Promise<void> {
    const { signal, startUpLimitMs, mount } = this.#turn;
    try {
      const opening = unlessAborted(Promise.race([this.#openSession(), this.#watch.failed, this.#agent.gone]), signal);
      // With nothing to mount, a slow agent has the whole turn's time.
      if (mount && !await finishesWithin(opening, startUpLimitMs)) {
        const missing = this.#hasAnswered ? this.#watch.missing : "the agent did not answer initialize";
        const message = `GSD's tools were not mounted within ${startUpLimitMs} ms: ${missing}. ` +
          `Run gsd-workflow discover --probe, or raise GSDW_STARTUP_TIMEOUT_MS.${this.#agent.peer.describeStderr()}`;
        throw new TurnError("notMounted", message);
      }
      await unlessAborted(this.#configure(await opening), signal);
      await this.#prompt();
    } finally {
      this.#agent.peer.closeInput();
      await this.#agent.peer.stop(signal.aborted ? 0 : END_OF_INPUT_GRACE_MS, KILL_AFTER_MS);
    }
  }

  async #openSession(): Promise<JsonObject> {
    const { protocolVersion, agentInfo } = await this.#agent.request("initialize", {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: {},
      clientInfo: { name: "gsd-workflow", version: VERSION },
    });
    this.#hasAnswered = true;
    if (protocolVersion !== PROTOCOL_VERSION) {
      const message = `The agent answered with ACP protocol version ${quote(protocolVersion)}. ` +
        `Use a release of it that speaks version ${PROTOCOL_VERSION}.`;
      throw new TurnError("failure", message);
    }
    if (isKiro(isObject(agentInfo) ? agentInfo.name : basename(this.#command[0]))) {
      this.#serverName = KIRO_SERVER_NAME;
      this.#watch.expectKiro();
    }
    const { mount } = this.#turn;
    const mcpServers = mount ? [acpServer(this.#serverName, mount.launch)] : [];
    const session = await this.#agent.request("session/new", { cwd: Deno.cwd(), mcpServers });
    this.#sessionId = session.sessionId;
    if (mount) await this.#watch.mounted;
    return session;
  }

  async #configure(session: JsonObject): Promise<void> {
    const { model, effort, agent } = this.#turn;
    if (model !== undefined) await chooseModel(this.#agent, session, model);
    // The default agent has had it on its command line.
    if (effort !== undefined && agent) await chooseEffort(this.#agent, session, effort);
  }

  async #prompt(): Promise<void> {
    const { prompt: text, signal, activity } = this.#turn;
    const sessionId = this.#sessionId;
    const answer = this.#agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
    try {
      const { stopReason, usage } = await unlessAborted(answer, signal);
      if (isObject(usage)) activity.noteUsage(usage, TOKEN_COUNTS);
      checkStopReason(stopReason);
    } finally {
      if (signal.aborted) {
        this.#agent.notify("session/cancel", { sessionId });
        await finishesWithin(answer.catch(() => {}), CANCEL_GRACE_MS);
      }
    }
  }

  #onNotification(method: string, params: JsonObject): void {
    if (this.#turn.mount) this.#watch.onNotification(method, params);
    // A subagent's session speaks on the same connection.
    if (this.#sessionId !== undefined && (params.sessionId ?? this.#sessionId) !== this.#sessionId) return;
    if (method === "session/update") this.#turn.activity.update(params.update);
    else if (method === "_kiro.dev/metadata") this.#turn.activity.metadata(params);
  }

  #choosePermission({ toolCall, options }: JsonObject): string | undefined {
    if (this.#turn.signal.aborted) return undefined;
    const kind = this.#isAllowed(asObject(toolCall)) ? "allow_once" : "reject_once";
    const chosen = objectsIn(options).find((option) => option.kind === kind);
    return typeof chosen?.optionId === "string" ? chosen.optionId : undefined;
  }

  #isAllowed(update: JsonObject): boolean {
    const { permissions, mount, activity, isInProject } = this.#turn;
    const fields = activity.toolCall(update);
    const { name, server } = toToolCall(fields);
    if (permissions === "all") return true;
    if (permissions === "mount") return mount !== undefined && server === this.#serverName;
    const outside = statedPaths(fields, server !== undefined).find((path) => !isInProject(path));
    if (outside === undefined) return true;
    warn(
      `Refused ${
        quote(name)
      }: ${outside} is outside the project. To allow it, use --permissions all or GSDW_PERMISSIONS=all.`,
    );
    return false;
  }
}

function kiroCommand({ permissions, effort }: Turn): CommandLine {
  return [
    KIRO,
    "acp",
    // Engine v3 asks its client for access tokens.
    "--agent-engine",
    "v2",
    // With this flag kiro never asks, so we could refuse nothing.
    ...permissions === "all" ? ["--trust-all-tools"] : [],
    ...effort === undefined ? [] : ["--effort", effort],
  ];
}

// Adds the mount to the ACP requests that open a session.
import { isAbsolute } from "node:path";
import type { Environment } from "../../shared/platform.ts";
import { isObject, type JsonObject, quote } from "../../shared/values.ts";
import { audit } from "../audit.ts";
import { projectFolder } from "../discovery/discover.ts";
import { EventLog, eventLogPath } from "../events/event_log.ts";
import { withItem, withMember } from "../json_line.ts";
import { acpServer, agentLaunch, isKiro, KIRO_SERVER_NAME, SERVER_NAME } from "../launches.ts";
import { decideMount, explain, shouldWarn } from "../mount.ts";
import { warn } from "../notices.ts";
import type { TrustMode } from "../settings.ts";

export const SESSION_METHODS: readonly unknown[] = ["session/new", "session/load", "session/resume", "session/fork"];

export class SessionMounts {
  readonly #env: Environment;
  readonly #trust: TrustMode;
  readonly #warned = new Set<string>();
  #version: unknown = 1;
  #isKiro: boolean;
  #firstRoot: string | undefined;

  /** @param programName Stands in for the name of an agent that gives none. */
  constructor(env: Environment, trust: TrustMode, programName: string) {
    this.#env = env;
    this.#trust = trust;
    this.#isKiro = isKiro(programName);
  }

  /** Takes in the agent's answer to `initialize`. */
  onInitialized({ protocolVersion, agentInfo, info }: JsonObject): void {
    this.#version = protocolVersion ?? 1;
    const identity = agentInfo ?? info;
    if (isObject(identity)) this.#isKiro = isKiro(identity.name);
    if (!this.#knowsVersion()) {
      warn(`ACP version ${quote(protocolVersion)} is not known to this release, so it relays and mounts nothing.`);
    }
  }

  /** The request to pass on, which is `line` itself unless there is something to mount. */
  async withMount(line: string, params: JsonObject): Promise<string> {
    const { cwd } = params;
    const servers = params.mcpServers ?? [];
    if (!this.#knowsVersion() || typeof cwd !== "string" || !isAbsolute(cwd) || !Array.isArray(servers)) return line;
    if (servers.filter(isObject).some(({ name }) => name === SERVER_NAME || name === KIRO_SERVER_NAME)) return line;

    const discovery = await decideMount(cwd, this.#env, this.#trust);
    for (const warning of discovery.trace.warnings) this.#warnOnce(warning);
    if (discovery.refusal) {
      if (shouldWarn(discovery.refusal, this.#env)) this.#warnOnce(explain(discovery.refusal));
      return line;
    }
    const root = projectFolder(discovery);
    audit(discovery.server, new EventLog(eventLogPath(undefined, this.#env, warn), root));
    this.#firstRoot ??= root;
    if (this.#isKiro && root !== this.#firstRoot) {
      this.#warnOnce(
        `kiro was asked for a second project, ${root}, but may keep using the server of ${this.#firstRoot}. ` +
          "Start one kiro for each project.",
      );
    }

    const launch = agentLaunch(discovery, this.#env, { trust: this.#trust });
    const server = acpServer(this.#isKiro ? KIRO_SERVER_NAME : SERVER_NAME, launch);
    const item = this.#version === 2 ? { type: "stdio", ...server } : server;
    return params.mcpServers
      ? withItem(line, ["params", "mcpServers"], item)
      : withMember(line, ["params"], "mcpServers", [item]);
  }

  #knowsVersion(): boolean {
    return this.#version === 1 || this.#version === 2;
  }

  #warnOnce(message: string): void {
    if (!this.#warned.has(message)) warn(message);
    this.#warned.add(message);
  }
}

import { STATUS_TOOL } from "../../gsd_workflow/mod.ts";
import { withoutValue, withValue } from "../../shared/json_edits.ts";
import { shellLine } from "../../shared/process/shell_words.ts";
import { attempt } from "../../shared/try_fs.ts";
import { asObject, type JsonObject, ownValue, sameValue } from "../../shared/values.ts";
import { type Config, type Launch, launchOf } from "../clients/client.ts";
import { readList, readServers, readSettings } from "../clients/config_file.ts";
import { findHooks } from "../clients/hooks.ts";
import { ALLOWED_BEFORE, commandFor, isOwnLaunch, registeredName, wantedLaunch } from "../clients/own_entries.ts";
import { SERVERS } from "../servers.ts";
import type { Change, Step } from "./step.ts";
import { entryEdit, planEdit } from "./user_files.ts";

/** One server's entry in one scope, and the rules that let its read-only tools run without asking. */
export class ServerSteps {
  readonly #config: Config;
  readonly #server: string;
  readonly #name: string;
  readonly #readOnlyTools: string[];

  private constructor(config: Config, server: string, readOnlyTools: string[]) {
    this.#config = config;
    this.#server = server;
    this.#name = registeredName(config.client, server);
    this.#readOnlyTools = readOnlyTools;
  }

  static async of(config: Config, server: string): Promise<ServerSteps> {
    const program = await SERVERS.find(({ name }) => name === server)?.load();
    // The relay's other tools are GSD's, and it takes no responsibility for them.
    const listing = server === "gsd-workflow" ? [STATUS_TOOL] : program?.tools?.listing ?? [];
    return new ServerSteps(
      config,
      server,
      listing.filter((tool) => tool.annotations.readOnlyHint).map(({ name }) => name),
    );
  }

  /** An entry that setup made follows the executable, and keeps what the user has added to it. */
  add(): Step {
    return this.#entryStep((entry, launch) => {
      const { client, scope, servers } = this.#config;
      if (entry !== undefined && !isOwnLaunch(launch)) {
        return { action: "keep", detail: "This entry is not setup's. To replace it, first delete it there." };
      }
      const wanted = wantedLaunch(this.#server, commandFor(scope));
      const serverAt = launch?.line.indexOf(this.#server) ?? 1;
      if (serverAt !== 1 && serverAt !== wanted.line.length - 1) {
        return { action: "keep", detail: `You have changed its command. Setup's would be: ${shellLine(wanted.line)}` };
      }
      const line = [...wanted.line, ...launch?.line.slice(serverAt + 1) ?? []] as const;
      const env = { ...wanted.env, ...this.#allowedBefore(launch), ...launch?.env };
      const context = {
        server: this.#server,
        readOnlyTools: this.#readOnlyTools,
        settings: readSettings(client, servers),
      };
      const next = merged(asObject(entry), client.entry({ line, env }, context));
      if (sameValue(next, entry)) return { action: "none" };
      const apply = planEdit(this.#config, "servers", entryEdit(this.#config, this.#name, next, entry));
      return { action: entry ? "update" : "add", detail: shellLine(line), apply };
    });
  }

  /** `sharedWith` is the title of another client that reads the same file and is staying. */
  remove(sharedWith?: string): Step {
    return this.#entryStep((entry, launch) => {
      if (entry === undefined) return undefined;
      if (!isOwnLaunch(launch)) return { action: "keep", detail: "This entry is not setup's." };
      if (sharedWith) return { action: "keep", detail: `${sharedWith} uses it too.` };
      return { action: "remove", apply: planEdit(this.#config, "servers", entryEdit(this.#config, this.#name)) };
    });
  }

  allow(): Step {
    return this.#rulesStep((at, rules) => {
      const missing = this.#readOnlyTools.filter((tool) => !rules.includes(this.#rule(tool)));
      if (missing.length === 0) return { action: "none" };
      // Throws if the file's hooks are malformed, before anything has been written to it.
      for (const hook of this.#config.client.hooks ?? []) findHooks(this.#config, hook);
      const edit = (text?: string): string | undefined =>
        missing.reduce((edited, tool) => withValue(edited, [...at, 0], this.#rule(tool)), text);
      return { action: "add", detail: missing.join(", "), apply: planEdit(this.#config, "hooks", edit) };
    });
  }

  /** Comes before `remove`, since the entry says which rules are setup's. */
  disallow(): Step {
    return this.#rulesStep((at, rules) => {
      const launch = launchOf(attempt(() => this.#entry()));
      if (!isOwnLaunch(launch)) return undefined;
      const users = launch.env[ALLOWED_BEFORE]?.split(",") ?? [];
      const indexes = this.#readOnlyTools.filter((tool) => !users.includes(tool))
        .map((tool) => rules.lastIndexOf(this.#rule(tool))).filter((index) => index >= 0).sort((a, b) => b - a);
      if (indexes.length === 0) return undefined;
      const edit = (text?: string): string | undefined =>
        indexes.reduce((rest, index) => rest && withoutValue(rest, [...at, index]), text);
      return { action: "remove", apply: planEdit(this.#config, "hooks", edit) };
    });
  }

  /** Setup adds a server's rules all at once, so any that are there without its entry or the others are the user's. */
  #allowedBefore(launch: Launch | undefined): Record<string, string> {
    const { allowList } = this.#config.client;
    const rules = (allowList && attempt(() => readList(this.#config, allowList.at))) ?? [];
    const allowed = this.#readOnlyTools.filter((tool) => rules.includes(this.#rule(tool)));
    const areUsers = allowed.length > 0 && (!launch || allowed.length < this.#readOnlyTools.length);
    return areUsers ? { [ALLOWED_BEFORE]: allowed.join(",") } : {};
  }

  #entry(): unknown {
    return ownValue(readServers(this.#config), this.#name);
  }

  #rule(tool: string): string | undefined {
    return this.#config.client.allowList?.rule(this.#name, tool);
  }

  #entryStep(plan: (entry: unknown, launch: Launch | undefined) => Change | undefined): Step {
    const read = (entry: unknown): Change | undefined => plan(entry, launchOf(entry));
    return { subject: `server ${this.#name}`, file: this.#config.servers, plan: () => read(this.#entry()) };
  }

  #rulesStep(plan: (at: readonly string[], rules: unknown[]) => Change | undefined): Step {
    const { client: { allowList }, hooks, servers } = this.#config;
    return {
      subject: `read-only tools of ${this.#name}`,
      file: hooks ?? servers,
      plan: () => allowList && plan(allowList.at, readList(this.#config, allowList.at)),
    };
  }
}

/** A list of names, such as `env_vars`, keeps the user's. The command's words are not such a list. */
function merged(current: JsonObject, wanted: JsonObject): JsonObject {
  const values = Object.entries(wanted).map(([key, value]) => {
    const had = current[key];
    const isNames = Array.isArray(value) && Array.isArray(had) && key !== "args" && key !== "command";
    return [key, isNames ? [...new Set([...had, ...value])] : value];
  });
  return { ...current, ...Object.fromEntries(values) };
}

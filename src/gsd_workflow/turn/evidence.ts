// The private event file of one turn: all that its verdict rests on.
import { resolve } from "node:path";
import { attempt, isFolder } from "../../shared/try_fs.ts";
import { type Environment, sharedTemporaryFolder } from "../../shared/platform.ts";
import { createFile, discard } from "../../shared/storage/atomic_write.ts";
import { LogFollower } from "../../shared/storage/jsonl.ts";
import { explainWriteError } from "../../shared/storage/write_errors.ts";
import type { JsonObject } from "../../shared/values.ts";
import type { EventType } from "../events/event_log.ts";
import { variable } from "../settings.ts";
import { OrphanedServers } from "./orphaned_servers.ts";

const POLL_MS = 25;

export class Evidence {
  readonly path: string;
  readonly events: JsonObject[] = [];
  /** Hears of each event as it is read. */
  onEvent: (event: JsonObject) => void = () => {};
  readonly #reader: LogFollower;
  readonly #servers = new OrphanedServers();
  readonly #timer: ReturnType<typeof setInterval>;

  /** @throws {ToolError} `WRITE_FAILED` */
  constructor(env: Environment) {
    const preferred = variable(env, "TMPDIR");
    const folder = preferred && isFolder(preferred) ? preferred : sharedTemporaryFolder((name) => env[name]);
    this.path = resolve(folder, `gsd-workflow-${crypto.randomUUID()}.jsonl`);
    try {
      createFile(this.path, "", { mode: 0o600, sync: false });
    } catch (error) {
      throw explainWriteError(error, this.path);
    }
    this.#reader = new LogFollower(this.path);
    this.#timer = setInterval(() => {
      this.#catchUp();
      this.#servers.dropExited();
    }, POLL_MS);
  }

  latest(type: EventType): JsonObject | undefined {
    this.#catchUp();
    return this.events.findLast((event) => event.type === type);
  }

  /** Reads what is left, deletes the file, and stops any server that it shows to be still running. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#catchUp();
    for (const path of [this.path, `${this.path}.1`]) discard(path);
    await this.#servers.stop();
  }

  #catchUp(): void {
    for (const event of attempt(() => this.#reader.takeRecords()) ?? []) {
      this.events.push(event);
      this.#servers.note(event);
      this.onEvent(event);
    }
  }
}

/** Why the relay mounted nothing, from its `unmounted` event. */
export function describeUnmounted({ reason, remedy }: JsonObject): string {
  return `The agent could not mount GSD's tools (${reason}). ${remedy}`;
}

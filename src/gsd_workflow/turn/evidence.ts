// The private event file of one turn: all that its verdict rests on.
import { join, resolve } from "node:path";
import { sharedTemporaryFolder } from "../../shared/platform.ts";
import type { Environment } from "../../shared/process/which.ts";
import { createFile, discard } from "../../shared/storage/atomic_write.ts";
import { explainWriteError } from "../../shared/storage/write_errors.ts";
import type { JsonObject } from "../../shared/values.ts";
import { attempt, isFolder } from "../discovery/look.ts";
import { EventReader } from "../events/event_reader.ts";
import { variable } from "../settings.ts";

const POLL_MS = 25;

export class Evidence {
  readonly path: string;
  readonly events: JsonObject[] = [];
  /** Hears of each event as it is read. */
  onEvent: (event: JsonObject) => void = () => {};
  readonly #reader: EventReader;
  readonly #timer: ReturnType<typeof setInterval>;

  /** @throws {ToolError} `WRITE_FAILED` */
  constructor(env: Environment) {
    const preferred = variable(env, "TMPDIR");
    const folder = preferred && isFolder(preferred) ? preferred : sharedTemporaryFolder((name) => env[name]);
    this.path = resolve(join(folder, `gsd-workflow-${crypto.randomUUID()}.jsonl`));
    try {
      createFile(this.path, "", { mode: 0o600, sync: false });
    } catch (error) {
      throw explainWriteError(error, this.path);
    }
    this.#reader = new EventReader(this.path);
    this.#timer = setInterval(() => this.catchUp(), POLL_MS);
  }

  catchUp(): void {
    for (const event of attempt(() => this.#reader.read()) ?? []) {
      this.events.push(event);
      this.onEvent(event);
    }
  }

  has(type: string): boolean {
    this.catchUp();
    return this.events.some((event) => event.type === type);
  }

  /** Reads what is left and deletes the file. */
  close(): void {
    clearInterval(this.#timer);
    this.catchUp();
    discard(this.path);
  }
}

/** Why the relay mounted nothing, from its `unmounted` event. */
export function describeUnmounted({ reason, remedy }: JsonObject): string {
  return `The agent could not mount GSD's tools (${reason}). ${remedy}`;
}

import { dirname, join, resolve, sep } from "node:path";
import { comparableName, type Environment } from "../../shared/platform.ts";
import { createFile } from "../../shared/storage/atomic_write.ts";
import { disk, type DiskFile } from "../../shared/storage/disk.ts";
import { endsWithLineFeed } from "../../shared/storage/jsonl.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { ensureFolder } from "../../shared/storage/folders.ts";
import { redact } from "../../shared/storage/redact.ts";
import { type JsonObject, messageOf } from "../../shared/values.ts";
import { warn } from "../notices.ts";
import { userFolder, variable, type Warn } from "../settings.ts";

export type EventType = "mount" | "unmounted" | "audit" | "ready" | "call" | "result" | "exit" | "verdict";

/** Where events go. There is no such place when they are off, or for a user without a home. */
export function eventLogPath(flag: string | undefined, env: Environment, warn: Warn): string | undefined {
  const named = flag?.trim() ? flag : variable(env, "GSDW_EVENTS");
  if (named?.trim().toLowerCase() === "off") return undefined;
  const folder = userFolder("state", env);
  for (const path of [named && resolve(named), folder && join(folder, "events.jsonl")]) {
    if (!path) continue;
    if (!comparableName(dirname(path)).split(sep).includes(".gsd")) return path;
    warn(`Events are not written to ${path}, because a .gsd folder is GSD's alone.`);
  }
  return undefined;
}

/** Appends one project's events, a line in each write. A failure is reported once and never thrown. */
export class EventLog {
  readonly #path: string | undefined;
  readonly #root: string | null;
  #hasFailed = false;

  constructor(path: string | undefined, root: string | undefined) {
    this.#path = path;
    this.#root = root ?? null;
  }

  append(type: EventType, fields: JsonObject): void {
    if (this.#path === undefined) return;
    const event = { ts: new Date().toISOString(), type, pid: Deno.pid, ...redact(fields), root: this.#root };
    try {
      const file = openPrivately(this.#path);
      try {
        // A line that a crash tore must not swallow this one.
        const lead = endsWithLineFeed(this.#path) ? "" : "\n";
        file.write(new TextEncoder().encode(`${lead}${JSON.stringify(event)}\n`));
      } finally {
        file.close();
      }
    } catch (error) {
      if (!this.#hasFailed) warn(`Could not log events to ${this.#path}: ${messageOf(error)}`);
      this.#hasFailed = true;
    }
  }
}

function openPrivately(path: string): DiskFile {
  if (!statIfPresent(path)) {
    ensureFolder(dirname(path));
    try {
      createFile(path, "", { mode: 0o600, sync: false });
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    }
  }
  return disk.append(path);
}

import { dirname, join, resolve, sep } from "node:path";
import { ReusingEncoder } from "../../shared/lines.ts";
import { comparableName, type Environment } from "../../shared/platform.ts";
import { createFile } from "../../shared/storage/atomic_write.ts";
import { disk, type DiskFile } from "../../shared/storage/disk.ts";
import { endsWithLineFeed } from "../../shared/storage/event_log.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { ensureFolder } from "../../shared/storage/folders.ts";
import { type JsonObject, messageOf } from "../../shared/values.ts";
import { warn } from "../notices.ts";
import { userFolder, variable, type Warn } from "../settings.ts";

export type EventType = "mount" | "unmounted" | "audit" | "ready" | "call" | "result" | "exit" | "verdict";

/** The file stays open this long: a burst of calls pays for one open, and a deleted log is soon made anew. */
const REOPEN_AFTER_MS = 20;

const encoder = new ReusingEncoder();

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
  readonly path: string | undefined;
  readonly root: string | undefined;
  readonly #onFailure: Warn;
  /** What ends every line. */
  readonly #ending: string;
  #second = { at: NaN, text: "" };
  #file: DiskFile | undefined;
  #openedAt = 0;
  #hasFailed = false;

  constructor(path: string | undefined, root: string | undefined, onFailure: Warn = warn) {
    this.#onFailure = onFailure;
    this.path = path;
    this.root = root;
    this.#ending = `"root":${JSON.stringify(root ?? null)}}\n`;
  }

  append(type: EventType, fields: JsonObject): void {
    this.appendMembers(type, membersOf(fields));
  }

  /** @param members As `membersOf` gives them. */
  appendMembers(type: EventType, members: string): void {
    if (this.path === undefined) return;
    try {
      const now = Date.now();
      if (Math.abs(now - this.#openedAt) > REOPEN_AFTER_MS) this.close();
      let lead = "";
      if (!this.#file) {
        this.#file = openPrivately(this.path);
        this.#openedAt = now;
        // A line that a crash tore must not swallow this one.
        if (!endsWithLineFeed(this.path)) lead = "\n";
      }
      this.#file.write(encoder.encode(lead + this.#line(now, type, members)));
    } catch (error) {
      this.reportFailure(`Could not log events to ${this.path}: ${messageOf(error)}`);
    }
  }

  reportFailure(message: string): void {
    if (!this.#hasFailed) this.#onFailure(message);
    this.#hasFailed = true;
  }

  close(): void {
    const file = this.#file;
    this.#file = undefined;
    file?.close();
  }

  /** Joined as text: copying fields into one object, and formatting a date, each cost more than the write. */
  #line(now: number, type: EventType, members: string): string {
    const ms = now % 1000;
    if (now - ms !== this.#second.at) this.#second = { at: now - ms, text: new Date(now).toISOString().slice(0, -4) };
    const ts = `${this.#second.text}${String(ms).padStart(3, "0")}Z`;
    return `{"ts":"${ts}","type":"${type}","pid":${Deno.pid},${members && `${members},`}${this.#ending}`;
  }
}

/** An object's JSON text without its braces. */
export function membersOf(fields: JsonObject): string {
  return JSON.stringify(fields).slice(1, -1);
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

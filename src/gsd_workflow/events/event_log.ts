import { dirname, join, resolve, sep } from "node:path";
import { comparableName, type Environment } from "../../shared/platform.ts";
import { appendEvent } from "../../shared/storage/jsonl.ts";
import type { JsonObject } from "../../shared/values.ts";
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

/** Appends one project's events. A failure is reported once and never thrown. */
export class EventLog {
  readonly #path: string | undefined;
  readonly #root: string | null;

  constructor(path: string | undefined, root: string | undefined) {
    this.#path = path;
    this.#root = root ?? null;
  }

  append(type: EventType, fields: JsonObject): void {
    if (this.#path === undefined) return;
    const event = { ts: new Date().toISOString(), type, pid: Deno.pid, ...fields, root: this.#root };
    appendEvent(this.#path, event, { bounded: true, mode: 0o600 });
  }
}

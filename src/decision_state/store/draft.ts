import { formatJson } from "../../shared/storage/json_file.ts";
import type { JsonObject } from "../../shared/values.ts";
import { type Entry, FORMAT, recordFile, type RecordType } from "../model/entry.ts";
import { newId } from "../rules/ids.ts";
import { activeSession, type Checkout, currentCheckout } from "./sessions.ts";
import type { View } from "./view.ts";

let lastTime = 0;

/** Never the same twice, so that one process's records sort in the order they were made. */
function nextTime(): number {
  return lastTime = Math.max(Date.now(), lastTime + 1);
}

/** All that one call is about to write. The store commits it whole or not at all. */
export class Draft {
  readonly view: View;
  readonly time: string;
  /** New content by path in the state folder, in the order of writing. */
  readonly files = new Map<string, string>();
  readonly events: { type: string; payload: JsonObject }[] = [];
  /** Set when this is the working copy's first write. */
  newCheckout: string | undefined;
  readonly #checkout: Checkout;
  #sessionId: string | undefined;

  constructor(view: View) {
    const now = nextTime();
    this.view = view;
    this.time = new Date(now).toISOString();
    this.#checkout = currentCheckout(view.location);
    this.#sessionId = activeSession(view.catalog, this.#checkout, now)?.id;
  }

  /** The active session, which is opened if there is none. */
  sessionId(): string {
    return this.#sessionId ??= this.#openSession();
  }

  /** The record that the same call has already made in the active session. */
  earlierResult(callHash: string): Entry | undefined {
    return this.view.catalog.madeByCall(callHash).find(({ sessionId }) => sessionId && sessionId === this.#sessionId);
  }

  /** Adds a new record to the session and gives its id. */
  add(type: RecordType, subject: string, fields: JsonObject): string {
    const id = newId(type, this.time, subject);
    this.#put(type, id, { session_id: this.sessionId(), ...fields });
    return id;
  }

  log(type: string, payload: JsonObject): void {
    this.events.push({ type, payload });
  }

  #put(type: RecordType, id: string, fields: JsonObject): void {
    this.files.set(recordFile(type, id), formatJson({ format: FORMAT, id, type, created_at: this.time, ...fields }));
  }

  #openSession(): string {
    const { branch = null } = this.#checkout;
    const checkout = this.#checkout.checkout ?? (this.newCheckout = crypto.randomUUID());
    const id = newId("session", this.time, branch ?? "");
    this.#put("session", id, { branch, checkout });
    this.log("session.started", { id, branch });
    return id;
  }
}

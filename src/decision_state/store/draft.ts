import { formatJson } from "../../shared/storage/json_file.ts";
import type { JsonObject } from "../../shared/values.ts";
import { type Entry, FORMAT, newestFirst, recordFile, type RecordType } from "../model/entry.ts";
import { eventFor, type RecordEvent } from "../rules/events.ts";
import { newId } from "../rules/ids.ts";
import { activeSession, type Checkout, currentCheckout } from "./sessions.ts";
import type { View } from "./view.ts";

/** All that one call is about to write. The store commits it whole or not at all. */
export class Draft {
  readonly view: View;
  readonly time: string;
  /** New content by path in the state folder, in the order of writing. `null` deletes the file. */
  readonly files = new Map<string, string | null>();
  readonly events: RecordEvent[] = [];
  /** Set when this is the working copy's first write. */
  newCheckout: string | undefined;
  readonly #checkout: Checkout;
  #sessionId: string | undefined;
  /** The records that the active session already has. */
  readonly #members: readonly Entry[];

  constructor(view: View) {
    this.view = view;
    this.#checkout = currentCheckout(view.location);
    this.#sessionId = activeSession(view.catalog, this.#checkout, Date.now())?.id;
    this.#members = this.#sessionId ? view.catalog.referrers(this.#sessionId) : [];
    // Later than all else in the session, so that records sort in the order they were made, whichever process made them.
    const latest = this.#members.reduce((latest, { date = "" }) => date > latest ? date : latest, "");
    this.time = new Date(Math.max(Date.now(), Date.parse(latest) + 1 || 0)).toISOString();
  }

  /** The active session, which is opened if there is none. */
  sessionId(): string {
    return this.#sessionId ??= this.#openSession();
  }

  /** The record of the session's last call of this kind, if that call was the same: this one is then a retry. */
  retried(type: RecordType, callHash: string): Entry | undefined {
    const last = this.#members.filter((entry) => entry.type === type && entry.callHash)
      .reduce<Entry | undefined>((last, entry) => last && newestFirst(last, entry) < 0 ? last : entry, undefined);
    return last?.callHash === callHash ? last : undefined;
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
    const record = { format: FORMAT, id, type, created_at: this.time, ...fields };
    this.files.set(recordFile(type, id), formatJson(record));
    this.events.push(eventFor(type, record));
  }

  #openSession(): string {
    const { branch = null } = this.#checkout;
    const checkout = this.#checkout.checkout ?? (this.newCheckout = crypto.randomUUID());
    const id = newId("session", this.time, branch ?? "");
    this.#put("session", id, { branch, checkout });
    return id;
  }
}

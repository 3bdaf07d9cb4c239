import { basename, dirname, join } from "node:path";
import { ToolError } from "../shared/errors.ts";
import { SerialQueue } from "../shared/queue.ts";
import { discard, writeAtomically } from "../shared/storage/atomic_write.ts";
import { readBytesIfPresent, sameBytes, statIfPresent, unlessMissing } from "../shared/storage/files.ts";
import { confirmDurable, ensureFolder } from "../shared/storage/folders.ts";
import { realLocation } from "../shared/storage/paths.ts";
import { type JsonObject, messageOf } from "../shared/values.ts";
import { type StateDocument, toDocument } from "./document/frame.ts";
import { SourceText } from "./document/source_text.ts";
import { replaceFile } from "./replace_file.ts";
import { type StateLocation, withStateLock } from "./state_lock.ts";
import type { Stage } from "./vocabulary.ts";

export interface ChangeEvent {
  type: string;
  payload: JsonObject;
  /** The default is the stage after the change. */
  stage?: Stage;
}

export interface Change<Result> {
  document: StateDocument;
  result: Result;
  event?: ChangeEvent;
}

type Edit<Result> = (document: StateDocument) => Change<Result>;

export type EventSink = (event: ChangeEvent, document: StateDocument) => void;

const EXACT_ATTEMPTS = 10;
const MAX_ATTEMPTS = 50;

/** One STATE.md. The file is read on every call. */
export class StateFile {
  readonly #path: string;
  readonly #log: EventSink | undefined;
  readonly #queue = new SerialQueue();
  /** Used again while the file holds the same bytes. Splitting 10,000 lines anew would put a write over its budget. */
  #last?: { bytes: Uint8Array; document: StateDocument };

  /** @param path Absolute. */
  constructor(path: string, log?: EventSink) {
    this.#path = path;
    this.#log = log;
  }

  /** Takes no lock: the file is only ever replaced whole. */
  read(): Promise<StateDocument> {
    return this.#enqueue(() => this.#load(this.#path).document);
  }

  /** Applies `edit` under the lock, durably, and logs its event. `edit` runs again if a hook gets in between. */
  update<Result>(edit: Edit<Result>): Promise<Result> {
    return this.#enqueue(() => {
      const real = unlessMissing(() => Deno.realPathSync(this.#path));
      if (real === undefined) throw this.#notFound();
      return withStateLock(this.#locate(real), () => {
        const { document, result, event } = this.#apply(real, edit);
        // Logged under the lock, so that the events are in the order of the changes.
        if (event) this.#log?.(event, document);
        return result;
      });
    });
  }

  /** @throws {ToolError} `OPERATION_STATE_EXISTS`: an existing file is never overwritten. */
  create(text: string): Promise<void> {
    return this.#enqueue(() => {
      const real = realLocation(this.#path);
      ensureFolder(dirname(real));
      return withStateLock(this.#locate(real), () => {
        if (writeAtomically(real, text, { temporary: `${real}.tmp`, stillWanted: () => !statIfPresent(real) })) return;
        const message = `${this.#path} already exists, and was left as it is. To start again, move it away first.`;
        throw new ToolError("operation_failed", "OPERATION_STATE_EXISTS", message, { path: this.#path });
      });
    });
  }

  #apply<Result>(real: string, edit: Edit<Result>): Change<Result> {
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      const { bytes: before, document } = this.#load(real);
      const change = edit(document);
      if (change.document.source === document.source) {
        // This may repeat a call whose process was killed before it had finished.
        discard(`${real}.tmp`);
        confirmDurable(dirname(real), real);
        return change;
      }
      const after = change.document.source.toBytes();
      if (!replaceFile(real, { before, after, carryAppends: attempt > EXACT_ATTEMPTS })) continue;
      this.#last = { bytes: after, document: change.document };
      return change;
    }
    throw new Error(`Another program keeps rewriting ${this.#path} without its lock. Stop it, then try again.`);
  }

  #load(path: string): { bytes: Uint8Array; document: StateDocument } {
    const bytes = readBytesIfPresent(path);
    if (!bytes) throw this.#notFound();
    if (this.#last && sameBytes(bytes, this.#last.bytes)) return this.#last;
    return { bytes, document: toDocument(SourceText.from(bytes)) };
  }

  #locate(real: string): StateLocation {
    const configured = real === this.#path ? real : join(realLocation(dirname(this.#path)), basename(this.#path));
    return { configured, real };
  }

  #notFound(): ToolError {
    const message = `There is no state file at ${this.#path}. Create one with "gdd-state init", ` +
      "or set GDD_STATE_PATH to where it is.";
    return new ToolError("operation_failed", "OPERATION_STATE_NOT_FOUND", message, { path: this.#path });
  }

  /** The pipeline's skills know every I/O failure by the one code `UNKNOWN`. */
  #enqueue<T>(job: () => T | Promise<T>): Promise<T> {
    return this.#queue.add(job).catch((error) => {
      if (error instanceof ToolError && !error.code.startsWith("WRITE_")) throw error;
      const message = error instanceof ToolError ? error.message : `Cannot use ${this.#path}: ${messageOf(error)}`;
      throw new ToolError("unknown", "UNKNOWN", message);
    });
  }
}

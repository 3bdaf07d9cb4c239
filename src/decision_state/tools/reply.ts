// What every tool does around its own work: redaction on the way in; warnings and a size limit on the way out.
import { counted } from "../../shared/amounts.ts";
import { redact } from "../../shared/storage/redact.ts";
import type { Call } from "../../shared/tools/define_tool.ts";
import type { Warning } from "../../shared/tools/envelope.ts";
import { clip, type JsonObject } from "../../shared/values.ts";
import { shrink, sizeOf } from "../rules/shrink.ts";
import type { Draft } from "../store/draft.ts";
import type { Store } from "../store/store.ts";
import { brokenFiles, type View } from "../store/view.ts";

/** Leaves room for the envelope and a note on what was cut, within 10,000 characters. */
const MAX_DATA_LENGTH = 9_600;
const MAX_WARNINGS_LENGTH = 2_000;
const MAX_WARNING_LENGTH = 400;

export class Reply {
  readonly #call: Pick<Call, "warn">;
  readonly #warnings: Warning[] = [];
  readonly #warningsRoom: number;
  #fileWarnings: Warning[] = [];

  constructor(call: Pick<Call, "warn">, warningsRoom: number = MAX_WARNINGS_LENGTH) {
    this.#call = call;
    this.#warningsRoom = Math.min(warningsRoom, MAX_WARNINGS_LENGTH);
  }

  async read(store: Store): Promise<View> {
    return this.#collectFileWarnings(await store.read(this.#warnings));
  }

  /** Runs a writing call with the secrets in its arguments redacted. */
  write<Request, Data>(
    store: Store,
    request: Request,
    plan: (draft: Draft, request: Request) => Data | Promise<Data>,
  ): Promise<Data> {
    const found = new Set<string>();
    const clean = redact(request, found);
    if (found.size > 0) this.warn(`Text that looks like a secret (${[...found].join(", ")}) was redacted, not stored.`);
    return store.write(this.#warnings, (draft) => {
      this.#collectFileWarnings(draft.view);
      return plan(draft, clean);
    });
  }

  warn(message: string): void {
    this.#warnings.unshift({ message });
  }

  /** The characters left for data in a reply of `total`, after the warnings so far. */
  room(total: number = MAX_DATA_LENGTH): number {
    const warnings = this.#shownWarnings();
    return total - (warnings.length > 0 ? sizeOf({ warnings }) : 0);
  }

  /** Finishes a reply whose size is already bounded. */
  send<Data>(data: Data): Data {
    for (const { message, ...details } of this.#shownWarnings()) this.#call.warn(message, details);
    return data;
  }

  /** Finishes a reply, cutting the value under `key` if it is too long. `rest` says how to get what was cut. */
  sendCut<Data extends JsonObject>(data: Data, key: keyof Data, rest: string): Data & { truncated?: boolean } {
    if (sizeOf(data) <= this.room()) return this.send(data);
    this.warn(`This reply was shortened. ${rest}`);
    const room = this.room() - sizeOf({ ...data, [key]: null });
    return this.send({ ...data, [key]: shrink(data[key], room), truncated: true });
  }

  #collectFileWarnings(view: View): View {
    this.#fileWarnings = brokenFiles(view).map(({ message, path }) => ({ message, path }));
    return view;
  }

  #shownWarnings(): Warning[] {
    const all = [...this.#warnings, ...this.#fileWarnings];
    const more = (count: number): Warning => ({
      message: `${counted(count, "more warning")}.${
        this.#fileWarnings.length > 0 ? " Run `decision-state check`." : ""
      }`,
    });
    const shown: Warning[] = [];
    for (const warning of all) {
      const next = { ...warning, message: clip(warning.message, MAX_WARNING_LENGTH) };
      const hidden = all.length - shown.length;
      if (sizeOf([...shown, next, ...hidden > 1 ? [more(hidden)] : []]) > this.#warningsRoom) {
        return sizeOf([more(hidden)]) > this.#warningsRoom ? [] : [...shown, more(hidden)];
      }
      shown.push(next);
    }
    return shown;
  }
}

import { Decisions, locateDecisions } from "../../decision_state/mod.ts";
import { type Completion, eventSource, unlandedCompletions } from "../../gsd_workflow/mod.ts";
import { fileStamps, Memo } from "../memo.ts";

/** The stores that are slow to read afresh, kept open between reads. Every read still sees the files as they are. */
export class Stores {
  readonly root: string;
  readonly #watch: boolean;
  readonly #completions = new Memo<Completion[]>();
  #open: { folder: string; decisions: Decisions } | undefined;

  /** `watch` suits a process that reads many times. */
  constructor(root: string, { watch }: { watch: boolean }) {
    this.root = root;
    this.#watch = watch;
  }

  /** `undefined` while the project has no such store. */
  decisions(): Decisions | undefined {
    const { folder, exists } = locateDecisions(this.root);
    if (!exists) return undefined;
    if (this.#open?.folder !== folder) {
      void this.#open?.decisions.close();
      this.#open = { folder, decisions: new Decisions(this.root, { watch: this.#watch }) };
    }
    return this.#open.decisions;
  }

  async completions(): Promise<Completion[]> {
    const env = Deno.env.toObject();
    const log = await eventSource(this.root, env);
    return log ? await this.#completions.get(fileStamps([log.path]), () => unlandedCompletions(this.root, env)) : [];
  }
}

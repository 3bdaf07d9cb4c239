import { Decisions, locateDecisions } from "../../decision_state/mod.ts";

/** A project's stores. The decisions stay open between reads, and every read still sees the files as they are. */
export class Stores {
  readonly root: string;
  readonly #watch: boolean;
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
}

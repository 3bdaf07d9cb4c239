// Seeded text whose word frequencies fall off as those of real prose do, so that postings are of realistic lengths.
import { formatJson } from "../../../src/shared/storage/json_file.ts";
import type { Scratch } from "../../../tests/support/scratch.ts";

const VOCABULARY = 30_000;
const SYLLABLES = "ba ko ri mun tel sa vo ni dra pe lu gor fi zan che wo ta mi ser ku".split(" ");

export type MadeUpDecision = { title: string; decision: string; rationale: string };

export class MadeUpText {
  #seed = 1;

  /** A word's chance is inverse to its rank. */
  words(count: number): string {
    return Array.from({ length: count }, () => {
      this.#seed = this.#seed * 48_271 % 0x7fffffff;
      const rank = Math.floor(VOCABULARY ** (this.#seed / 0x7fffffff)) + SYLLABLES.length;
      return [...rank.toString(SYLLABLES.length)].map((digit) => SYLLABLES[parseInt(digit, SYLLABLES.length)]).join("");
    }).join(" ");
  }

  decision(): MadeUpDecision {
    return { title: this.words(6), decision: this.words(25), rationale: this.words(30) };
  }
}

/** Writes decisions straight into a scratch project's store, as a checkout would, and gives the text of each. */
export function fillStore(scratch: Scratch, count: number, text: MadeUpText = new MadeUpText()): string[] {
  return Array.from({ length: count }, (_, number) => {
    const fields = text.decision();
    const id = `dec-20260101-made-up-${String(number).padStart(6, "0")}`;
    const created_at = new Date(Date.UTC(2026, 0, 1, 0, number)).toISOString();
    const record = { format: 1, id, type: "decision", created_at, status: "accepted", ...fields };
    scratch.write(`.claude-state/decisions/${id}.json`, formatJson(record));
    return Object.values(fields).join(" ");
  });
}

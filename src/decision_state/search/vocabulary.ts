import { termOf } from "./words.ts";

/** Every word that the index has met, arranged to find those that are nearly a given one. */
export class Vocabulary {
  /** Stemming is the slowest part of indexing, so each word's term is remembered. */
  readonly #terms = new Map<string, string>();
  /** One typo leaves a word's first or its last two letters alone, so each word is filed under both. */
  readonly #byStart = new Map<string, string[]>();
  readonly #byEnd = new Map<string, string[]>();

  constructor(words: readonly string[] = [], terms: readonly string[] = []) {
    words.forEach((word, at) => this.#file(word, terms[at] || word));
  }

  /** Adds a word if it is new, and gives its term. */
  learn(word: string): string {
    // A slice of a long text would keep all of that text in memory.
    return this.#terms.get(word) ?? this.#file([...word].join(""));
  }

  termOf(word: string): string {
    return this.#terms.get(word) ?? termOf(word);
  }

  /** The terms of the words that one wrong, missing, extra or swapped letter would turn into `word`. */
  oneTypoFrom(word: string): string[] {
    const [first = "", second = "", third = ""] = word;
    // In a word of four letters, a swap of the middle two disturbs both ends.
    const swapped = word.length === 4 ? this.#byStart.get(first + third) ?? [] : [];
    const groups = [this.#byStart.get(first + second) ?? [], this.#byEnd.get(word.slice(-2)) ?? [], swapped];
    return groups.flatMap((group) => group.filter((known) => differByOneTypo(word, known)))
      .map((known) => this.termOf(known));
  }

  /** The terms of the words that start with `word`, and of those of at least `shortest` letters that it starts with. */
  prefixKin(word: string, shortest: number): string[] {
    return (this.#byStart.get(word.slice(0, 2)) ?? [])
      .filter((known) => known.startsWith(word) || (known.length >= shortest && word.startsWith(known)))
      .map((known) => this.termOf(known));
  }

  /** The words whose terms are wanted, and those terms. A term that equals its word is left empty. */
  pack(isWanted: (term: string) => boolean): { words: string[]; stems: string[] } {
    const pairs = [...this.#terms].filter(([, term]) => isWanted(term));
    return { words: pairs.map(([word]) => word), stems: pairs.map(([word, term]) => word === term ? "" : term) };
  }

  #file(word: string, term: string = termOf(word)): string {
    this.#terms.set(word, term);
    if (word.length > 2) {
      append(this.#byStart, word.slice(0, 2), word);
      append(this.#byEnd, word.slice(-2), word);
    }
    return term;
  }
}

function append(groups: Map<string, string[]>, key: string, word: string): void {
  const group = groups.get(key);
  if (group) group.push(word);
  else groups.set(key, [word]);
}

function differByOneTypo(left: string, right: string): boolean {
  const surplus = left.length - right.length;
  if (surplus > 1 || surplus < -1) return false;
  let at = 0;
  while (at < left.length && left.charCodeAt(at) === right.charCodeAt(at)) at++;
  if (surplus === 1) return left.endsWith(right.slice(at));
  if (surplus === -1) return right.endsWith(left.slice(at));
  if (left.endsWith(right.slice(at + 1))) return true;
  return left[at] === right[at + 1] && left[at + 1] === right[at] && left.endsWith(right.slice(at + 2));
}

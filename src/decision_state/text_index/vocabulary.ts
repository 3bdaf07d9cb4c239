import { termOf } from "./words.ts";

const PREFIX_LENGTH = 4;
const MIN_SHORT_FORM_LENGTH = 5;
/** A word that starts more words than this is a common beginning, such as "inter", and no short form of any. */
const MAX_COMPLETIONS = 24;
/** Only generated names crowd under one prefix like this, and looking through them would slow every search. */
const MAX_WORDS_OF_ONE_PREFIX = 300;

/** Every word that the index has met, arranged to find those that are nearly a given one. */
export class Vocabulary {
  /** Stemming is the slowest part of indexing, so each word's term is remembered. */
  readonly #terms = new Map<string, string>();
  /** One typo leaves a word's first or its last half alone, so each word is filed under both. */
  readonly #byHalf = new Map<number, string[]>();
  readonly #byPrefix = new Map<number, string[]>();
  /** Filing is most of the cost of loading an index, and only a query that guesses needs it. */
  readonly #unfiled: string[] = [];

  constructor(words: readonly string[] = [], terms: readonly string[] = []) {
    words.forEach((word, at) => this.#add(word, terms[at] || word));
  }

  /** Adds a word if it is new, and gives its term. */
  learn(word: string): string {
    // A slice of a long text would keep all of that text in memory.
    return this.#terms.get(word) ?? this.#add([...word].join(""));
  }

  termOf(word: string): string {
    return this.#terms.get(word) ?? termOf(word);
  }

  /** The terms of the words that one wrong, missing, extra or swapped letter would turn into `word`. */
  oneTypoFrom(word: string): string[] {
    this.#fileNewWords();
    const terms: string[] = [];
    for (let length = word.length - 1; length <= word.length + 1; length++) {
      for (const key of halfKeys(word, length)) {
        for (const known of this.#byHalf.get(key) ?? []) {
          if (differByOneTypo(word, known)) terms.push(this.termOf(known));
        }
      }
    }
    return terms;
  }

  /** The terms of the words that start with `word`, and of those that it starts with. */
  prefixKin(word: string): string[] {
    this.#fileNewWords();
    const group = this.#byPrefix.get(keyOf(word, 0, PREFIX_LENGTH, 0)) ?? [];
    const kin = group.length > MAX_WORDS_OF_ONE_PREFIX ? [] : completions(word, group);
    for (let length = MIN_SHORT_FORM_LENGTH; length < word.length; length++) kin.push(word.slice(0, length));
    return kin.filter((known) => this.#terms.has(known)).map((known) => this.termOf(known));
  }

  /** The words whose terms are wanted, and those terms. A term that equals its word is left empty. */
  pack(isWanted: (term: string) => boolean): { words: string[]; stems: string[] } {
    const pairs = [...this.#terms].filter(([, term]) => isWanted(term));
    return { words: pairs.map(([word]) => word), stems: pairs.map(([word, term]) => word === term ? "" : term) };
  }

  #add(word: string, term: string = termOf(word)): string {
    this.#terms.set(word, term);
    this.#unfiled.push(word);
    return term;
  }

  #fileNewWords(): void {
    for (const word of this.#unfiled.splice(0)) {
      if (word.length > 2) { for (const key of halfKeys(word, word.length)) append(this.#byHalf, key, word); }
      if (word.length > PREFIX_LENGTH && !/\d/.test(word)) {
        append(this.#byPrefix, keyOf(word, 0, PREFIX_LENGTH, 0), word);
      }
    }
  }
}

function completions(word: string, group: readonly string[]): string[] {
  const found: string[] = [];
  for (const known of group) if (known.startsWith(word) && found.push(known) > MAX_COMPLETIONS) return [];
  return found;
}

/** The keys of the two ends that `word` would have in common with a word of `length`. The middle is left out. */
function halfKeys(word: string, length: number): [number, number] {
  const half = (length - 1) >> 1;
  return [keyOf(word, 0, half, length), keyOf(word, word.length - half, word.length, -length)];
}

/** A small number for part of a word, which is far lighter than a string. Two parts may share one. */
function keyOf(word: string, start: number, end: number, seed: number): number {
  let key = seed;
  for (let at = start; at < end; at++) key = (key * 131 + word.charCodeAt(at)) & 0xfffffff;
  return key;
}

function append(groups: Map<number, string[]>, key: number, word: string): void {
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

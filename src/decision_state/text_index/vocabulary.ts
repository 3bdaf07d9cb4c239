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
  /** One typo leaves a word's first or its last half alone, so each word is grouped under both. */
  readonly #byHalf = new Map<string, string[]>();
  readonly #byPrefix = new Map<string, string[]>();
  /** Grouping is most of the cost of loading an index, and only a query that guesses needs it. */
  readonly #ungrouped: string[] = [];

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
    this.#groupNewWords();
    return [word.length - 1, word.length, word.length + 1].flatMap((length) => halfKeys(word, length))
      .flatMap((key) => this.#byHalf.get(key)?.filter((known) => differByOneTypo(word, known)) ?? [])
      .map((known) => this.termOf(known));
  }

  /** The terms of the words that start with `word`, and of those that it starts with. */
  prefixMatches(word: string): string[] {
    this.#groupNewWords();
    const group = this.#byPrefix.get(word.slice(0, PREFIX_LENGTH)) ?? [];
    const longer = group.length > MAX_WORDS_OF_ONE_PREFIX ? [] : group.filter((known) => known.startsWith(word));
    const found = longer.length > MAX_COMPLETIONS ? [] : longer;
    for (let length = MIN_SHORT_FORM_LENGTH; length < word.length; length++) found.push(word.slice(0, length));
    return found.filter((known) => this.#terms.has(known)).map((known) => this.termOf(known));
  }

  /** The words whose terms are wanted, and those terms. A term that equals its word is left empty. */
  pack(isWanted: (term: string) => boolean): { words: string[]; stems: string[] } {
    const pairs = [...this.#terms].filter(([, term]) => isWanted(term));
    return { words: pairs.map(([word]) => word), stems: pairs.map(([word, term]) => word === term ? "" : term) };
  }

  #add(word: string, term: string = termOf(word)): string {
    this.#terms.set(word, term);
    this.#ungrouped.push(word);
    return term;
  }

  #groupNewWords(): void {
    for (const word of this.#ungrouped.splice(0)) {
      for (const key of halfKeys(word, word.length)) append(this.#byHalf, key, word);
      if (word.length > PREFIX_LENGTH && !/\d/.test(word)) {
        append(this.#byPrefix, word.slice(0, PREFIX_LENGTH), word);
      }
    }
  }
}

/** The keys of the two ends that `word` would have in common with a word of `length`. The middle is left out. */
function halfKeys(word: string, length: number): string[] {
  const half = Math.floor((length - 1) / 2);
  return [`${word.slice(0, half)}>${length}`, `${length}<${word.slice(word.length - half)}`];
}

function append(groups: Map<string, string[]>, key: string, word: string): void {
  const group = groups.get(key);
  if (group) group.push(word);
  else groups.set(key, [word]);
}

/** The lengths of the two differ by one at most. */
function differByOneTypo(left: string, right: string): boolean {
  const surplus = left.length - right.length;
  let at = 0;
  while (at < left.length && left.charCodeAt(at) === right.charCodeAt(at)) at++;
  if (surplus === 1) return left.endsWith(right.slice(at));
  if (surplus === -1) return right.endsWith(left.slice(at));
  if (left.endsWith(right.slice(at + 1))) return true;
  return left[at] === right[at + 1] && left[at + 1] === right[at] && left.endsWith(right.slice(at + 2));
}

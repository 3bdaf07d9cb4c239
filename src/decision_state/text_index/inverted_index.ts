import { languagesOf, spelledWords, stemTerms } from "./languages.ts";
import { Vocabulary } from "./vocabulary.ts";
import { eachWord } from "./words.ts";

export interface IndexedText {
  title: string;
  /** Tags, and other names that someone chose for the record. */
  labels: string;
  body: string;
}

/** An index without gaps, in a form that loads with no work for each posting. */
export interface PackedIndex {
  terms: string[];
  /** How many postings each term has. They follow one another in `postings`. */
  counts: number[];
  postings: Uint32Array;
  lengths: number[];
  words: string[];
  stems: string[];
}

/** A posting is one number: the document, then a bit for "in the title or labels", then the count in the body. */
export const DOCUMENT_SHIFT = 8;
export const IN_TITLE = 0x80;
export const COUNT_MASK = 0x7f;

/** So many characters tell the language of a record. */
const LANGUAGE_SAMPLE = 2_000;
const REMOVED = -1;
const NO_POSTINGS = new Uint32Array();

/** For each term, the documents that hold it. Documents are numbered in the order they are added. */
export class InvertedIndex {
  readonly vocabulary: Vocabulary;
  /** In words, by document. */
  readonly lengths: number[];
  readonly #termNumbers = new Map<string, number>();
  /** All postings lie in one array, where each term has a stretch that moves to the end when it is full. */
  #pool: Uint32Array;
  #poolUsed = 0;
  readonly #starts: number[] = [];
  readonly #counts: number[];
  readonly #capacities: number[];
  #totalLength: number;
  #removed = 0;

  constructor(packed?: PackedIndex) {
    this.vocabulary = new Vocabulary(packed?.words, packed?.stems);
    this.lengths = packed?.lengths ?? [];
    this.#pool = packed?.postings ?? NO_POSTINGS;
    this.#counts = packed?.counts ?? [];
    this.#capacities = [...this.#counts];
    this.#totalLength = this.lengths.reduce((sum, length) => sum + length, 0);
    packed?.terms.forEach((term, number) => {
      this.#termNumbers.set(term, number);
      this.#starts.push(this.#poolUsed);
      this.#poolUsed += this.#counts[number] ?? 0;
    });
  }

  get size(): number {
    return this.lengths.length - this.#removed;
  }

  get termCount(): number {
    return this.#termNumbers.size;
  }

  get totalLength(): number {
    return this.#totalLength;
  }

  add({ title, labels, body }: IndexedText): void {
    const marks = new Map<string, number>();
    const inBody = (term: string): unknown => marks.set(term, Math.min(COUNT_MASK, (marks.get(term) ?? 0) + 1));
    const inTitle = (term: string): unknown => marks.set(term, (marks.get(term) ?? 0) | IN_TITLE);
    const heading = `${title}\n${labels}`;
    const languages = languagesOf(spelledWords(`${heading}\n${body.slice(0, LANGUAGE_SAMPLE)}`));
    let length = 0;
    for (const [text, mark] of [[body, inBody], [heading, inTitle]] as const) {
      eachWord(text, (word, kind) => {
        mark(this.vocabulary.learn(word));
        if (kind === "whole") length++;
      });
      if (languages.length > 0) spelledWords(text).flatMap((word) => stemTerms(word, languages)).forEach(mark);
    }
    for (const { mark } of languages) inBody(mark);
    const document = this.lengths.push(length) - 1;
    this.#totalLength += length;
    for (const [term, mark] of marks) this.#append(term, document << DOCUMENT_SHIFT | mark);
  }

  remove(document: number): void {
    this.#totalLength -= this.lengths[document] ?? 0;
    this.lengths[document] = REMOVED;
    this.#removed++;
  }

  /** In document order. Valid until the next `add`. */
  postings(term: string): Uint32Array {
    const number = this.#termNumbers.get(term);
    if (number === undefined) return NO_POSTINGS;
    const start = this.#starts[number] ?? 0;
    const all = this.#pool.subarray(start, start + (this.#counts[number] ?? 0));
    if (this.#removed === 0) return all;
    const kept = new Uint32Array(all.length);
    let count = 0;
    for (const posting of all) if (this.lengths[posting >>> DOCUMENT_SHIFT] !== REMOVED) kept[count++] = posting;
    return kept.subarray(0, count);
  }

  /** Numbers the remaining documents afresh, in the same order. */
  pack(): PackedIndex {
    const lengths: number[] = [];
    const renumbered = this.lengths.map((length) => length === REMOVED ? REMOVED : lengths.push(length) - 1);
    const postings = new Uint32Array(this.#counts.reduce((sum, count) => sum + count, 0));
    const counts = new Map<string, number>();
    let used = 0;
    for (const term of this.#termNumbers.keys()) {
      const own = this.postings(term);
      if (own.length > 0) counts.set(term, own.length);
      for (const posting of own) {
        const document = renumbered[posting >>> DOCUMENT_SHIFT] ?? 0;
        postings[used++] = document << DOCUMENT_SHIFT | posting & (IN_TITLE | COUNT_MASK);
      }
    }
    const words = this.vocabulary.pack((term) => counts.has(term));
    return {
      terms: [...counts.keys()],
      counts: [...counts.values()],
      postings: postings.subarray(0, used),
      lengths,
      ...words,
    };
  }

  #append(term: string, posting: number): void {
    let number = this.#termNumbers.get(term);
    if (number === undefined) this.#termNumbers.set(term, number = this.#termNumbers.size);
    const count = this.#counts[number] ?? 0;
    if (count === (this.#capacities[number] ?? 0)) this.#makeRoom(number, count);
    this.#pool[(this.#starts[number] ?? 0) + count] = posting;
    this.#counts[number] = count + 1;
  }

  #makeRoom(number: number, count: number): void {
    const capacity = Math.max(1, count * 2);
    if (this.#poolUsed + capacity > this.#pool.length) {
      const larger = new Uint32Array(Math.ceil((this.#poolUsed + capacity) * 1.5));
      larger.set(this.#pool);
      this.#pool = larger;
    }
    const start = this.#starts[number] ?? 0;
    this.#pool.copyWithin(this.#poolUsed, start, start + count);
    this.#starts[number] = this.#poolUsed;
    this.#capacities[number] = capacity;
    this.#poolUsed += capacity;
  }
}

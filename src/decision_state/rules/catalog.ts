import { type IndexedText, InvertedIndex } from "../text_index/inverted_index.ts";
import { type Entry, recordFile, type RecordType } from "../model/entry.ts";

/** Entries under keys that several may share. */
class Groups {
  readonly #groups = new Map<string, Entry[]>();

  get(key: string): readonly Entry[] {
    return this.#groups.get(key) ?? [];
  }

  add(key: string, entry: Entry): void {
    const group = this.#groups.get(key);
    if (group) group.push(entry);
    else this.#groups.set(key, [entry]);
  }

  remove(key: string, entry: Entry): void {
    const group = this.#groups.get(key) ?? [];
    const at = group.indexOf(entry);
    if (at !== -1) group.splice(at, 1);
  }
}

/** The ids that a record points to. */
export function linksOf(entry: Entry): string[] {
  const { sessionId, decisionId, supersedes = [], supersededBy = [], evidenceIds = [] } = entry;
  return [sessionId, decisionId, ...supersedes, ...supersededBy, ...evidenceIds].filter((id) => id !== undefined);
}

/** Every readable record, with its links in both directions and the search index. It does no I/O. */
export class Catalog {
  /** By the index's document number. A removed record leaves a gap. */
  readonly documents: (Entry | undefined)[] = [];
  readonly #index: InvertedIndex;
  /** Indexing is most of the cost of loading records, and a reader that never searches need not pay it. */
  readonly #unindexed: IndexedText[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #byId = new Groups();
  readonly #byType = new Groups();
  readonly #referrers = new Groups();

  /** `entries` are the documents that `index` already holds. */
  constructor(entries: readonly Entry[] = [], index: InvertedIndex = new InvertedIndex()) {
    this.#index = index;
    for (const entry of entries) this.#list(entry);
  }

  get index(): InvertedIndex {
    for (const text of this.#unindexed.splice(0)) this.#index.add(text);
    return this.#index;
  }

  add(entry: Entry, text: IndexedText): void {
    this.remove(entry.file);
    this.#unindexed.push(text);
    this.#list(entry);
  }

  remove(file: string): void {
    const number = this.#numbers.get(file);
    const entry = this.inFile(file);
    if (number === undefined || !entry) return;
    this.index.remove(number);
    this.documents[number] = undefined;
    this.#numbers.delete(file);
    this.#eachGroup(entry, (groups, key) => groups.remove(key, entry));
  }

  inFile(file: string): Entry | undefined {
    const number = this.#numbers.get(file);
    return number === undefined ? undefined : this.documents[number];
  }

  /** Where a copied file repeats an id, the file named after the id is the record. */
  find(id: string): Entry | undefined {
    const entries = this.#byId.get(id);
    if (entries.length < 2) return entries[0];
    return entries.find(({ file, type }) => file === recordFile(type, id)) ??
      entries.reduce((first, entry) => entry.file < first.file ? entry : first);
  }

  all(): Entry[] {
    return this.documents.filter((entry) => entry !== undefined);
  }

  ofType(type: RecordType): readonly Entry[] {
    return this.#byType.get(type);
  }

  /** The records that point to `id`. */
  referrers(id: string): readonly Entry[] {
    return this.#referrers.get(id);
  }

  #list(entry: Entry): void {
    this.#numbers.set(entry.file, this.documents.push(entry) - 1);
    this.#eachGroup(entry, (groups, key) => groups.add(key, entry));
  }

  #eachGroup(entry: Entry, act: (groups: Groups, key: string) => void): void {
    act(this.#byId, entry.id);
    act(this.#byType, entry.type);
    for (const id of new Set([...linksOf(entry), ...entry.parents ?? []])) act(this.#referrers, id);
  }
}

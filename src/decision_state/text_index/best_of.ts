/** Keeps the first `count` of many items in some order. Sorting a short list now and then beats sorting them all. */
export class BestOf<Item> {
  readonly #count: number;
  readonly #compare: (left: Item, right: Item) => number;
  readonly #items: Item[] = [];
  #worst: Item | undefined;

  constructor(count: number, compare: (left: Item, right: Item) => number) {
    this.#count = count;
    this.#compare = compare;
  }

  /** An item that comes after this one cannot be among the best. */
  get toBeat(): Item | undefined {
    return this.#worst;
  }

  offer(item: Item): void {
    if (this.#worst !== undefined && this.#compare(item, this.#worst) >= 0) return;
    if (this.#items.push(item) > 2 * this.#count) this.#worst = this.sorted().at(-1);
  }

  sorted(): Item[] {
    this.#items.sort(this.#compare).splice(this.#count);
    return this.#items;
  }
}

export function bestOf<Item>(
  items: readonly Item[],
  count: number,
  compare: (left: Item, right: Item) => number,
): Item[] {
  const best = new BestOf(count, compare);
  for (const item of items) best.offer(item);
  return best.sorted();
}

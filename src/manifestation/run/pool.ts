/** Lends each of its items to one borrower at a time, in the order in which they asked. */
export class Pool<Item> {
  readonly #free: Item[];
  readonly #waiting: ((item: Item) => void)[] = [];

  constructor(items: readonly Item[]) {
    this.#free = [...items];
  }

  /** Waits for an item. The one that was given back last is lent first. */
  acquire(): Promise<Item> {
    const item = this.#free.shift();
    return item === undefined ? new Promise((resolve) => this.#waiting.push(resolve)) : Promise.resolve(item);
  }

  release(item: Item): void {
    const next = this.#waiting.shift();
    if (next) next(item);
    else this.#free.unshift(item);
  }

  async use<T>(work: (item: Item) => Promise<T>): Promise<T> {
    const item = await this.acquire();
    try {
      return await work(item);
    } finally {
      this.release(item);
    }
  }
}

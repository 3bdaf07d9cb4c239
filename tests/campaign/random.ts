/** Repeatable random numbers. Each place in a campaign has its own stream, so no part depends on another having run. */
export class Random {
  #state = 0x811c9dc5;

  constructor(...place: readonly (string | number)[]) {
    for (const character of place.join("/")) {
      this.#state = Math.imul(this.#state ^ character.charCodeAt(0), 0x01000193);
    }
  }

  /** From 0 up to, but not including, `limit`. */
  below(limit: number): number {
    let bits = this.#state = (this.#state + 0x9e3779b9) | 0;
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return Math.floor(((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32 * limit);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<T>(items: readonly T[]): T {
    const item = items[this.below(items.length)];
    if (item === undefined) throw new Error("There is nothing to pick from.");
    return item;
  }

  /** Calls one of the choices, each as often as its weight says. */
  weighted<T>(choices: readonly (readonly [weight: number, make: () => T])[]): T {
    return this.pick(choices.flatMap(([weight, make]) => Array.from({ length: weight }, () => make)))();
  }
}

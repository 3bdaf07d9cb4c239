/** The first `count` items in the order of `compare`, without sorting them all. */
export function bestOf<Item>(
  items: readonly Item[],
  count: number,
  compare: (left: Item, right: Item) => number,
): Item[] {
  let best: Item[] = [];
  let cutoff: Item | undefined;
  for (const item of items) {
    if (cutoff !== undefined && compare(item, cutoff) >= 0) continue;
    if (best.push(item) <= 2 * count) continue;
    best = best.sort(compare).slice(0, count);
    cutoff = best.at(-1);
  }
  return best.sort(compare).slice(0, count);
}

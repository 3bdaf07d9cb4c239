import { attempt } from "../shared/try_fs.ts";

/** Remembers one result, for as long as its key stays the same. */
export class Memo<T> {
  #last: { key: string; value: T } | undefined;

  async get(key: string, compute: () => Promise<T>): Promise<T> {
    const last = this.#last?.key === key ? this.#last : { key, value: await compute() };
    this.#last = last;
    return last.value;
  }
}

/** Changes whenever one of the files does. Whoever reads a file reports why it cannot be read. */
export function fileStamps(paths: readonly string[]): string {
  return JSON.stringify(paths.map((path) => {
    const info = attempt(() => Deno.statSync(path));
    return [path, info?.size, info?.mtime?.getTime(), info?.ino, info?.mode];
  }));
}

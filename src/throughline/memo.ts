import { statIfPresent } from "../shared/storage/files.ts";

/** Remembers one result, for as long as its key stays the same. */
export class Memo<T> {
  #last: { key: string; value: T } | undefined;

  async get(key: string, compute: () => Promise<T>): Promise<T> {
    const last = this.#last?.key === key ? this.#last : { key, value: await compute() };
    this.#last = last;
    return last.value;
  }
}

/** Changes whenever one of the files does. */
export function fileStamps(paths: readonly string[]): string {
  return JSON.stringify(paths.map((path) => {
    try {
      const info = statIfPresent(path);
      return [path, info?.size, info?.mtime?.getTime(), info?.ino, info?.mode];
    } catch {
      // Whoever reads the file reports why it cannot be read.
      return [path];
    }
  }));
}

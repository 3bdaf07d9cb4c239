// How a process learns of another's write at once, without looking at every record: the writer lists its files here.
import { attempt } from "../../shared/try_fs.ts";
import { appendJsonLine, LogFollower } from "../../shared/storage/jsonl.ts";
import { isTextList } from "../../shared/values.ts";

export const CHANGE_LOG = "changes.jsonl";

/** Call it under the store's lock, after the commit. Without `files`, it tells readers to look at every file. */
export function logChanges(path: string, files?: readonly string[]): void {
  // If this fails, the write is durable all the same, and readers notice it by the times of its folders.
  // The random text lets a reader tell a new log from the one that it replaced.
  attempt(() => appendJsonLine(path, files ? { files } : { reset: crypto.randomUUID() }, { bounded: true }));
}

export class ChangeLogReader {
  readonly #follower: LogFollower;

  constructor(path: string) {
    this.#follower = new LogFollower(path);
    attempt(() => this.#follower.skipToEnd());
  }

  /** The files listed since the last call, or `undefined` if anything may have changed. */
  takeNew(): string[] | undefined {
    const lists = attempt(() => this.#follower.takeRecords())?.map(({ files }) => files);
    return lists?.every(isTextList) ? lists.flat() : undefined;
  }
}

import { readRange, unlessMissing } from "../../shared/storage/files.ts";
import { isObject, type JsonObject, tryParseJson } from "../../shared/values.ts";

/** Reads a growing event file. A torn line is skipped, and an unended one is left for the next read. */
export class EventReader {
  readonly #path: string;
  #offset: number;

  constructor(path: string, offset: number = 0) {
    this.#path = path;
    this.#offset = offset;
  }

  /** The events appended since the last call; with `containing`, only those whose line holds that text. */
  read(containing: string = ""): JsonObject[] {
    const file = unlessMissing(() => Deno.openSync(this.#path));
    if (!file) return [];
    try {
      const bytes = readRange(file, this.#offset, Math.max(0, file.statSync().size - this.#offset));
      const whole = bytes.subarray(0, bytes.lastIndexOf(0x0a) + 1);
      this.#offset += whole.length;
      return new TextDecoder().decode(whole).split("\n").filter((line) => line && line.includes(containing))
        .map(tryParseJson).filter(isObject);
    } finally {
      file.close();
    }
  }
}

// Reads HEAD from git's reftable format, which git's Documentation/technical/reftable describes.
import { basename, join } from "node:path";
import { readBytesIfPresent } from "./files.ts";
import { readTextFile } from "./text_file.ts";

const SYMBOLIC = 3;

const decoder = new TextDecoder();

/** The reference that HEAD names, or `undefined` if it is detached or the tables cannot be read. */
export function reftableHead(folder: string): string | undefined {
  const tables = readTextFile(join(folder, "tables.list"))?.split("\n").filter(Boolean) ?? [];
  // The newest table comes last, and overrides the others.
  for (const name of tables.reverse()) {
    const table = readBytesIfPresent(join(folder, basename(name)));
    if (!table || decoder.decode(table.subarray(0, 4)) !== "REFT") return undefined;
    for (const record of firstReferences(table)) if (record.name === "HEAD") return record.target;
  }
  return undefined;
}

/** The records of a table's first block. They are sorted by name, so HEAD is near the start. */
function* firstReferences(table: Uint8Array): Generator<{ name: string; target?: string }> {
  const isVersion2 = table[4] === 2;
  const hashBytes = isVersion2 && decoder.decode(table.subarray(24, 28)) === "s256" ? 32 : 20;
  let at = isVersion2 ? 28 : 24;

  const take = (length: number): Uint8Array => table.subarray(at, at += length);
  const bigEndian = (bytes: Uint8Array): number => bytes.reduce((value, byte) => value * 256 + byte, 0);
  function varint(): number {
    for (let value = -1;;) {
      const byte = table[at++] ?? 0;
      value = (value + 1) * 128 + (byte & 0x7f);
      if (byte < 0x80) return value;
    }
  }

  if (decoder.decode(take(1)) !== "r") return;
  const blockEnd = Math.min(bigEndian(take(3)), table.length);
  // The block ends with its restart offsets, of three bytes each, and their count.
  const recordsEnd = blockEnd - 2 - 3 * bigEndian(table.subarray(blockEnd - 2, blockEnd));
  for (let name = ""; at < recordsEnd;) {
    const [shared, lengthAndType] = [varint(), varint()];
    name = name.slice(0, shared) + decoder.decode(take(Math.floor(lengthAndType / 8)));
    varint(); // The update index.
    const type = lengthAndType % 8;
    // Any other type is the number of object ids that follow.
    const value = take(type === SYMBOLIC ? varint() : type * hashBytes);
    yield { name, target: type === SYMBOLIC ? decoder.decode(value) : undefined };
  }
}

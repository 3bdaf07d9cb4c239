import { Buffer } from "node:buffer";
import { stdinChunks } from "../stdio.ts";
import { UsageError } from "./program.ts";

const MAX_MIB = 32;

/** All of standard input. @throws {UsageError} past the limit, so that an endless pipe cannot take all memory. */
export async function readStdin(): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of stdinChunks()) {
    length += chunk.length;
    if (length > MAX_MIB << 20) throw new UsageError(`The input passes the limit of ${MAX_MIB} MiB. Send less.`);
    chunks.push(chunk.slice());
  }
  return Buffer.concat(chunks);
}

// The catalog as one file: a checksum, the header's length, a JSON header, then the postings as 32-bit numbers.
// It only saves time. Whatever is wrong with it, the answer is to read the records again.
import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { VERSION } from "../../shared/version.ts";
import { InvertedIndex, type PackedIndex } from "../text_index/inverted_index.ts";
import { Catalog } from "../rules/catalog.ts";
import type { Entry } from "../model/entry.ts";

/** Raise the number whenever entries or the splitting of words change. */
const CACHE_VERSION = `${VERSION}/9`;
const CHECKSUM_BYTES = 64;
const HEADER_START = CHECKSUM_BYTES + 4;

interface Header {
  version: string;
  entries: Entry[];
  index: Omit<PackedIndex, "postings">;
}

export async function loadCatalog(path: string): Promise<Catalog | undefined> {
  try {
    if (!Deno.lstatSync(path).isFile) return undefined;
    const bytes = Deno.readFileSync(path);
    const decoder = new TextDecoder();
    const checksum = decoder.decode(bytes.subarray(0, CHECKSUM_BYTES));
    if (checksum !== await sha256(bytes.subarray(CHECKSUM_BYTES))) return undefined;
    const headerEnd = HEADER_START + new DataView(bytes.buffer, bytes.byteOffset).getUint32(CHECKSUM_BYTES);
    const header: Header = JSON.parse(decoder.decode(bytes.subarray(HEADER_START, headerEnd)));
    if (header.version !== CACHE_VERSION) return undefined;
    const postings = new Uint32Array(bytes.slice(headerEnd).buffer);
    return new Catalog(header.entries, new InvertedIndex({ ...header.index, postings }));
  } catch {
    return undefined;
  }
}

async function encodeCatalog(catalog: Catalog): Promise<Uint8Array> {
  const encoder = new TextEncoder();
  const { postings, ...index } = catalog.index.pack();
  const header: Header = { version: CACHE_VERSION, entries: catalog.all(), index };
  const headerBytes = encoder.encode(JSON.stringify(header));
  const bytes = new Uint8Array(HEADER_START + headerBytes.length + postings.byteLength);
  new DataView(bytes.buffer).setUint32(CHECKSUM_BYTES, headerBytes.length);
  bytes.set(headerBytes, HEADER_START);
  bytes.set(new Uint8Array(postings.buffer, 0, postings.byteLength), HEADER_START + headerBytes.length);
  bytes.set(encoder.encode(await sha256(bytes.subarray(CHECKSUM_BYTES))));
  return bytes;
}

/** Needs no lock: two writers may spoil each other's temporary file, but the checksum then shows it. */
export async function saveCatalog(path: string, catalog: Catalog, stillWanted: () => boolean): Promise<void> {
  writeAtomically(path, await encodeCatalog(catalog), { temporary: `${path}.tmp`, stillWanted });
}

import { Buffer } from "node:buffer";
import { encodingOf } from "../../shared/storage/text_file.ts";

/** Turns edited bytes back into the form in which their file came. */
export type SavedAs = (bytes: Uint8Array) => Uint8Array;

const LF = 0x0a;
const CR = 0x0d;

/** Gives UTF-8 whose lines end in a line feed, also for Windows PowerShell's UTF-16 and for lone carriage returns. */
export function toEditable(file: Uint8Array): { bytes: Uint8Array; savedAs: SavedAs } {
  const encoding = encodingOf(file);
  if (encoding !== "utf-8") {
    const bytes = new TextEncoder().encode(new TextDecoder(encoding, { ignoreBOM: true }).decode(file));
    return { bytes, savedAs: (edited) => toUtf16(edited, encoding === "utf-16le") };
  }
  if (file.includes(LF)) return { bytes: file, savedAs: (edited) => edited };
  return { bytes: swap(file, CR, LF), savedAs: (edited) => swap(edited, LF, CR) };
}

function swap(bytes: Uint8Array, from: number, to: number): Uint8Array {
  return bytes.map((byte) => byte === from ? to : byte);
}

function toUtf16(utf8: Uint8Array, littleEndian: boolean): Uint8Array {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(utf8);
  const units = Buffer.from(text, "utf16le");
  return littleEndian ? units : units.swap16();
}

import { readBytesIfPresent } from "./files.ts";

/** Decodes a file as editors really save it: UTF-8 or, with a byte order mark, UTF-16. The mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

export function encodingOf(bytes: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  return "utf-8";
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** A file's text with LF endings and no byte order mark, or `undefined` if there is no such file. */
export function readTextFile(path: string): string | undefined {
  const bytes = readBytesIfPresent(path);
  return bytes && withLineFeeds(decodeText(bytes));
}

/** Gives LF text the byte order mark and line endings of the UTF-8 file that it will replace. */
export function styledLike(original: Uint8Array | undefined, text: string): string {
  if (!original) return text;
  const mark = original[0] === 0xef && original[1] === 0xbb && original[2] === 0xbf ? "\ufeff" : "";
  const usesCrlf = original[original.indexOf(0x0a) - 1] === 0x0d;
  return mark + (usesCrlf ? text.replaceAll("\n", "\r\n") : text);
}

/** The line, counted from 1, at which an unresolved git conflict starts. */
export function conflictLine(lines: readonly string[]): number | undefined {
  const start = lines.findIndex((line) => line.startsWith("<<<<<<< "));
  if (start === -1) return undefined;
  return lines.findLastIndex((line) => line.startsWith(">>>>>>> ")) > start ? start + 1 : undefined;
}

import { basename, dirname, extname, join } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { listFolder, statIfPresent } from "../../shared/storage/files.ts";
import { leadsInside } from "../../shared/storage/paths.ts";
import { conflictLine, decodeText, encodingOf, withLineFeeds } from "../../shared/storage/text_file.ts";
import { compareText, messageOf, quote } from "../../shared/values.ts";
import { parseMadr } from "./madr.ts";

/** A file's text, or why it is not a decision record. */
export type AdrFile = { path: string; name: string; text: string } | { path: string; skipped: string };

const MAX_FILE_BYTES = 4 << 20;
const MARKDOWN = /\.(md|markdown|mdx)$/i;
const INDEX_NAME =
  /^(0+[-_])?(readme(\.\w+)?|_?index|toc|summary|contents|_sidebar|changelog|contributing|licen[cs]e)$/i;
/** The words that a template's name is made of. "handlebars-template-engine" is a record. */
const TEMPLATE_WORD =
  /^(\d+|[nx]+|m?adrs?|decisions?|records?|architectur(e|al)|short|long|full|minimal|bare|nygard)$/i;

/** Every file at or under `path`, in a fixed order. @throws {ToolError} if there is nothing at `path`. */
export function readAdrFiles(path: string): AdrFile[] {
  const info = statIfPresent(path);
  if (info) return info.isDirectory ? readFolder(path, path) : [readAdrFile(path)];
  const message = `There is no folder ${quote(path)}. Name the folder that holds the Markdown records.`;
  throw new ToolError("validation", "FOLDER_NOT_FOUND", message, { path });
}

function readFolder(top: string, folder: string): AdrFile[] {
  return listFolder(folder).sort((left, right) => compareText(left.name, right.name)).flatMap((entry): AdrFile[] => {
    const path = join(folder, entry.name);
    if (/^\.|^node_modules$/.test(entry.name)) return [{ path, skipped: "it is hidden or vendored" }];
    try {
      if (entry.isSymlink && !leadsInside(top, path)) return [{ path, skipped: "it links outside the folder" }];
      return entry.isDirectory ? readFolder(top, path) : [readAdrFile(path)];
    } catch (error) {
      return [{ path, skipped: `it cannot be read (${messageOf(error)})` }];
    }
  });
}

function readAdrFile(path: string): AdrFile {
  const skip = (skipped: string): AdrFile => ({ path, skipped });
  if (!MARKDOWN.test(path)) return skip("it is not Markdown");
  const [own, parent] = [basename(path, extname(path)), basename(dirname(path))];
  // Some projects give each record a numbered folder of its own.
  const name = INDEX_NAME.test(own) && /^(adr-?)?0\d{2,}[-_][a-z]/i.test(parent) ? parent : own;
  const info = Deno.statSync(path);
  if (!info.isFile) return skip("it is not a plain file");
  if (info.size > MAX_FILE_BYTES) return skip("it is larger than 4 MiB");
  const text = withLineFeeds(decodeAnyText(Deno.readFileSync(path)));
  // An exported file is named after its decision's title, which may be anything.
  if (!parseMadr(text)) {
    if (INDEX_NAME.test(name)) return skip("it is an index");
    if (isTemplateName(name) || /^_?templates?$/i.test(parent)) return skip("it is a template");
  }
  if (text.trim() === "") return skip("it is empty");
  if (text.includes("\0")) return skip("it is not text");
  const conflict = conflictLine(text.split("\n"));
  return conflict ? skip(`it has a git conflict at line ${conflict}`) : { path, name, text };
}

function isTemplateName(name: string): boolean {
  const words = name.split(/[^\p{L}\p{N}]+/u).filter(Boolean);
  // "0025-templates" is a record about them.
  const template = /^0*[1-9]/.test(name) ? /^template$/i : /^templates?$/i;
  const others = words.filter((word) => !template.test(word));
  return others.length < words.length && others.every((word) => TEMPLATE_WORD.test(word));
}

/** Older Windows editors save in their own code page, in which no accented letter is valid UTF-8. */
function decodeAnyText(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  const isLegacy = encodingOf(bytes) === "utf-8" && text.includes("\ufffd") && !/[^\p{ASCII}\ufffd]/u.test(text);
  return isLegacy ? new TextDecoder("windows-1252").decode(bytes) : text;
}

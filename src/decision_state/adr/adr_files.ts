// Finds the files in a folder, and tells decision records from the templates and indexes beside them.
import { basename, dirname, extname, join, resolve } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { listFolder, statIfPresent } from "../../shared/storage/files.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { isWithin, leadsInside, portablePath, realLocation } from "../../shared/storage/paths.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { conflictLine, decodeText, encodingOf, withLineFeeds } from "../../shared/storage/text_file.ts";
import { compareText, messageOf, quote } from "../../shared/values.ts";
import { withPlainLineEnds } from "../rules/excerpts.ts";
import { parseMadr, type PortableDecision, wasEdited } from "./madr.ts";
import { markupOf } from "./markup.ts";
import { parseAdr, type ParsedAdr } from "./parse.ts";
import { isListOfChoices } from "./status.ts";
import { comparable, TEMPLATE_WORD } from "./wording.ts";

export interface FoundFile {
  path: string;
  /** The folder that was searched. Absent for a file that was named by itself. */
  folder?: string;
  /** Why it is not worth opening. */
  skipped?: string;
}

export interface AdrFile extends FoundFile {
  /** Its name without the extension, or that of the folder that it has to itself. */
  name: string;
  sha256: string;
  hadSecrets: boolean;
  adr: ParsedAdr;
  /** Set for a file that `export-adr` wrote. */
  exported?: PortableDecision;
  /** Whether that file has been changed since. */
  edited: boolean;
}

const MAX_FILE_BYTES = 4 << 20;
const INDEX_NAME =
  /^(0+[-_])?(readme(\.\w+)?|_?index|toc|summary|contents|_sidebar|changelog|contributing|licen[cs]e)$/i;
const FOLDER_OF_ONE_RECORD = /^(adr-?)?(0\d{2,}[-_][a-z]|0\d+$|\d{1,3}$)/i;
/** The other words that a template's name is made of. "handlebars-template-engine" is a record. */
const TEMPLATE_NAME_WORD =
  /^(\d+|[nx]+|m?adrs?|decisions?|records?|architectur(e|al)|short|long|full|minimal|bare|nygard|en|de|fr|es|pt|ja|zh|d)$/;

/** Every file at or under `path`, in a fixed order. @throws {ToolError} if there is nothing at `path`. */
export function findFiles(path: string): FoundFile[] {
  const info = statIfPresent(path);
  if (info) return info.isDirectory ? filesUnder(path, path) : [{ path }];
  const message = `There is no folder ${quote(path)}. Name the folder that holds the records.`;
  throw new ToolError("validation", "FOLDER_NOT_FOUND", message, { path });
}

function filesUnder(top: string, folder: string): FoundFile[] {
  return listFolder(folder).sort((left, right) => compareText(left.name, right.name)).flatMap((entry): FoundFile[] => {
    const path = join(folder, entry.name);
    if (/^\.|^node_modules$/.test(entry.name)) return [{ path, skipped: "it is hidden or vendored" }];
    try {
      if (entry.isSymlink && !leadsInside(top, path)) return [{ path, skipped: "it links outside the folder" }];
      return entry.isDirectory ? filesUnder(top, path) : [{ path, folder: top }];
    } catch (error) {
      return [{ path, skipped: unreadable(error) }];
    }
  });
}

/** A file's path as it is stored. It is the same however the way to the file was spelled, since an id derives from it. */
export function sourcePathOf(root: string, path: string): string {
  const [realRoot, real] = [realLocation(root), resolve(realLocation(dirname(path)), basename(path))];
  const isLinkedIn = isWithin(root, path) && !isWithin(realRoot, real);
  return (isLinkedIn ? portablePath(root, path) : portablePath(realRoot, real)).normalize();
}

/** The record in a file, or the reason why it holds none. */
export async function readAdrFile(file: FoundFile): Promise<AdrFile | string> {
  return file.skipped ?? await readRecordIn(file).catch(unreadable);
}

function unreadable(error: unknown): string {
  return `it cannot be read (${messageOf(error)})`;
}

async function readRecordIn(file: FoundFile): Promise<AdrFile | string> {
  const { path } = file;
  const markup = markupOf(path);
  if (!markup) return "it is not Markdown, AsciiDoc or reStructuredText";
  const info = Deno.statSync(path);
  if (!info.isFile) return "it is not a plain file";
  if (info.size > MAX_FILE_BYTES) return "it is larger than 4 MiB";
  const bytes = Deno.readFileSync(path);
  const text = withLineFeeds(decodeAnyText(bytes));
  if (text.trim() === "") return "it is empty";
  if (text.includes("\0")) return "it is not text";
  const conflict = conflictLine(text.split("\n"));
  if (conflict) return `it has a git conflict at line ${conflict}`;

  const [own, parent] = [basename(path, extname(path)), basename(dirname(path))];
  const name = INDEX_NAME.test(own) && FOLDER_OF_ONE_RECORD.test(parent) ? parent : own;
  const secrets = new Set<string>();
  const clean = redactText(text, secrets);
  const [adr, exported] = [parseAdr(clean, name, markup), parseMadr(clean)];
  // An exported file is named after its decision's title, which may be anything.
  if (!exported) {
    if (INDEX_NAME.test(name) || (!(adr.number > 0) && !adr.statusText && isListOfLinks(adr.text))) {
      return "it is an index";
    }
    if (/^_?templates?$/i.test(parent) || isTemplate(name, adr)) return "it is a template";
  }
  return {
    ...file,
    name,
    sha256: await sha256(withPlainLineEnds(bytes)),
    hadSecrets: secrets.size > 0,
    adr,
    exported,
    edited: exported !== undefined && await wasEdited(text),
  };
}

function isTemplate(name: string, { number, title, untitled, status, statusText = "" }: ParsedAdr): boolean {
  // What stands before a number, as in "TEAM-ADR-0000-template", is the project's prefix.
  const ownName = name.replace(/^\D*(\d+|[nx]{3,})(?=[-_ .])/i, "");
  // "0025-templates" is a record about them.
  if (namesTemplate(number > 0 ? ownName : ownName.replace(/(?<=template)s/i, ""))) return true;
  if (number > 0) return false;
  const isBlank = untitled || /^(ADR\W*)?[NX]{3,}\b/i.test(title);
  return namesTemplate(title) || (isBlank && isListOfChoices(statusText)) ||
    (/template$/i.test(name) && (untitled || status === "unknown"));
}

function namesTemplate(name: string): boolean {
  const words = comparable(name).match(/[\p{L}\p{N}]+/gu) ?? [];
  const others = words.filter((word) => !TEMPLATE_WORD.test(word));
  return others.length < words.length && others.every((word) => TEMPLATE_NAME_WORD.test(word));
}

/** Whether most lines link to other records. */
function isListOfLinks(text: string): boolean {
  const lines = text.split("\n").filter((line) => /^[^#]*\p{L}/u.test(line));
  const links = lines.filter((line) => /\]\([^):]+\.(md|adoc|rst)\)/i.test(line)).length;
  return links > 1 && links > lines.length / 2;
}

/** Older Windows editors save in their own code page, in which no accented letter is valid UTF-8. */
function decodeAnyText(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  const isLegacy = encodingOf(bytes) === "utf-8" && text.includes("\ufffd") && !/[^\p{ASCII}\ufffd]/u.test(text);
  return isLegacy ? new TextDecoder("windows-1252").decode(bytes) : text;
}

// Turns the files of one import into the records they stand for, with their references to each other resolved.
import { basename, dirname, resolve } from "node:path";
import { isDeviceName } from "../../shared/platform.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { isWithin, portablePath, realLocation } from "../../shared/storage/paths.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { clip, type JsonObject, quote } from "../../shared/values.ts";
import { projectPath } from "../store/project_paths.ts";
import { MAX_TITLE_LENGTH } from "../model/entry.ts";
import { slugOf } from "../rules/ids.ts";
import type { View } from "../store/view.ts";
import type { AdrFile } from "./adr_files.ts";
import { parseMadr, type PortableDecision, wasEdited } from "./madr.ts";
import { parseAdr, type ParsedAdr } from "./parse.ts";
import { statusOfExported, textFields } from "./portable.ts";
import { isListOfChoices, type Reference } from "./status.ts";

export interface Candidate {
  id: string;
  sourcePath: string;
  /** The fields that the file decides. One that is `undefined` is to be absent. */
  record: JsonObject;
  /** Set for a file that `export-adr` wrote. */
  exported?: PortableDecision;
  /** Whether that file has been changed since. */
  edited?: boolean;
}

export type Skipped = { path: string; reason: string };

type Source = Omit<Candidate, "record"> & { path: string; adr: ParsedAdr };

/** An id in a file becomes a file name. */
const SAFE_ID = /^\w[\w.-]{0,120}$/;

export async function readCandidates(
  view: View,
  files: readonly AdrFile[],
): Promise<{ candidates: Candidate[]; skipped: Skipped[] }> {
  const sources = new Map<string, Source>();
  const skipped: Skipped[] = [];
  for (const file of files) {
    const sourcePath = sourcePathOf(view.location.root, file.path);
    const source = "skipped" in file ? file.skipped : await sourceFrom(view, file, sourcePath);
    const twin = typeof source === "string" ? undefined : sources.get(source.id);
    if (typeof source === "string") skipped.push({ path: sourcePath, reason: source });
    else if (twin) skipped.push({ path: sourcePath, reason: `it is the same decision as ${twin.sourcePath}` });
    else sources.set(source.id, source);
  }
  const exists = (id: string): boolean => sources.has(id) || view.catalog.find(id) !== undefined;
  const all = [...sources.values()];
  const candidates = all.map((source): Candidate => {
    const record = source.exported ? exportedRecord(source.exported, exists) : adrRecord(view, source, all);
    return { ...source, record: { source_path: source.sourcePath, ...record } };
  });
  return { candidates, skipped };
}

/** The same for a file however the way to it was spelled, since the id derives from it. */
export function sourcePathOf(root: string, path: string): string {
  const [realRoot, real] = [realLocation(root), resolve(realLocation(dirname(path)), basename(path))];
  const isLinkedIn = isWithin(root, path) && !isWithin(realRoot, real);
  return (isLinkedIn ? portablePath(root, path) : portablePath(realRoot, real)).normalize();
}

/** Gives the reason instead, if the file is no record after all. */
async function sourceFrom(
  view: View,
  { path, name, text }: { path: string; name: string; text: string },
  sourcePath: string,
): Promise<Source | string> {
  const secrets = new Set<string>();
  const clean = redactText(text, secrets);
  if (secrets.size > 0) view.warnings.push({ message: `${sourcePath}: text that looks like a secret was redacted.` });
  const adr = parseAdr(clean, name);
  const exported = parseMadr(clean);
  if (exported) {
    if (!SAFE_ID.test(exported.id) || isDeviceName(exported.id)) {
      return `its decision-id, ${quote(exported.id)}, is not an id`;
    }
    const outside = exported.fields.files.find((file) => projectPath(view.location, file) === undefined);
    if (outside !== undefined) return `its decision-files entry ${quote(outside)} leads outside the project`;
    return { id: exported.id, path, sourcePath, adr, exported, edited: await wasEdited(text) };
  }
  const looksBlank = adr.untitled && isListOfChoices(adr.statusText ?? "");
  const isNamedSo = /template$/i.test(name) && (adr.untitled || adr.status === "unknown");
  if (!(adr.number > 0) && (looksBlank || isNamedSo)) return "it is a template";
  if (!(adr.number > 0) && !adr.statusText && isListOfLinks(adr.text)) return "it is an index";
  const tail = Number.parseInt((await sha256(sourcePath)).slice(0, 12), 16).toString(36).padStart(6, "0").slice(-6);
  return { id: `dec-adr-${slugOf(name, 40) || "record"}-${tail}`, path, sourcePath, adr };
}

/** Whether most lines link to other Markdown files. */
function isListOfLinks(text: string): boolean {
  const lines = text.split("\n").filter((line) => /^[^#]*\p{L}/u.test(line));
  const links = lines.filter((line) => /\]\([^):]+\.md\)/i.test(line)).length;
  return links > 1 && links > lines.length / 2;
}

function exportedRecord(decision: PortableDecision, exists: (id: string) => boolean): JsonObject {
  return {
    date: decision.date,
    title: clip(decision.title, MAX_TITLE_LENGTH),
    status: statusOfExported(decision),
    status_text: decision.statusText,
    ...decision.fields,
    supersedes: decision.supersedes.filter(exists),
    superseded_by: decision.supersededBy.filter(exists),
    ...textFields(decision.text),
  };
}

function adrRecord(view: View, source: Source, all: readonly Source[]): JsonObject {
  const { adr, sourcePath } = source;
  const warn = (problem: string): void => {
    const message = `${sourcePath}: ${problem}`;
    // One link may be read from the status, a label and a sentence alike.
    if (!view.warnings.some((warning) => warning.message === message)) view.warnings.push({ message });
  };
  const idsOf = (references: Reference[]): string[] => {
    const found = references.map((reference) => referredTo(view, reference, source, all));
    const sure = new Set(found.filter((ids) => ids.length === 1).flat());
    references.forEach((reference, at) => {
      const ids = found[at] ?? [];
      if (ids.some((id) => sure.has(id))) return;
      const name = "link" in reference ? reference.link : `number ${reference.number}`;
      warn(`${ids.length || "no"} records answer to ${name}, so that link was left out.`);
    });
    return [...sure].filter((id) => id !== source.id);
  };
  if (adr.unreadDate) warn(`the date ${quote(adr.unreadDate)} is unclear and was left out. Write it as YYYY-MM-DD.`);
  // Tags that someone added to the stored record stay, unless the file has its own.
  const { tags, ...fields } = adr.fields;
  return {
    date: adr.date,
    title: adr.title,
    status: adr.status,
    status_text: adr.statusText,
    ...fields,
    ...tags.length > 0 && { tags },
    supersedes: idsOf(adr.claims.supersedes),
    superseded_by: idsOf(adr.claims.supersededBy),
    ...textFields(adr.text),
  };
}

/** The ids that a reference may mean. Numbers repeat, so the nearest and then the one that refers back is preferred. */
function referredTo(view: View, reference: Reference, from: Source, all: readonly Source[]): string[] {
  const target = "link" in reference ? resolve(dirname(from.path), linkedFile(reference.link)) : undefined;
  const preferences: ((source: Source) => boolean)[] = [
    ({ path }) => path === target,
    ({ path }) => dirname(path) === dirname(from.path),
    ({ adr: { claims } }) => [...claims.supersedes, ...claims.supersededBy].some((back) => mayMean(back, from)),
  ];
  const named = all.filter((source) => source !== from && mayMean(reference, source));
  const best = preferences.reduce((sources, test) => sources.some(test) ? sources.filter(test) : sources, named);
  if (best.length > 0 || target === undefined) return best.map(({ id }) => id);
  const importedEarlier = sourcePathOf(view.location.root, target);
  return view.catalog.ofType("decision").filter(({ sourcePath }) => sourcePath === importedEarlier).map(({ id }) => id);
}

function mayMean(reference: Reference, { path, adr }: Source): boolean {
  if ("number" in reference) return adr.number === reference.number;
  return basename(linkedFile(reference.link)).toLowerCase() === basename(path).toLowerCase();
}

function linkedFile(link: string): string {
  const file = link.replace(/(?<=\.\w+)#.*$/, "").replaceAll("\\", "/");
  try {
    return decodeURIComponent(file);
  } catch {
    return file;
  }
}

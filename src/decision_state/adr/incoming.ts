// Turns the files of one import into the records they stand for, with their references to each other resolved.
import { basename, dirname, resolve } from "node:path";
import { counted } from "../../shared/amounts.ts";
import { isDeviceName } from "../../shared/platform.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { clip, type JsonObject, oneLine, quote } from "../../shared/values.ts";
import { type Entry, MAX_TITLE_LENGTH } from "../model/entry.ts";
import { slugOf } from "../rules/ids.ts";
import { projectPath } from "../store/project_paths.ts";
import type { View } from "../store/view.ts";
import { type AdrFile, type FoundFile, readAdrFile, sourcePathOf } from "./adr_files.ts";
import type { PortableDecision } from "./madr.ts";
import { namedPaths } from "./named_paths.ts";
import { textFields } from "./portable.ts";
import { referredTo, type Source } from "./references.ts";
import { statusIn } from "./status.ts";
import type { Reference } from "./supersedes.ts";

export interface IncomingRecord extends Source {
  /** The fields that the file decides. One that is `undefined` is to be absent. */
  record: JsonObject;
}

export type Skipped = { path: string; reason: string };

/** An id in a file becomes a file name. */
const SAFE_ID = /^\w[\w.-]{0,120}$/;

export async function readIncoming(
  view: View,
  found: readonly FoundFile[],
): Promise<{ incoming: IncomingRecord[]; skipped: Skipped[] }> {
  const { root } = view.location;
  const idOf = idFinder(view);
  const sources = new Map<string, Source>();
  const skipped: Skipped[] = [];
  for (const one of found) {
    const sourcePath = sourcePathOf(root, one.path);
    const file = await readAdrFile(one);
    if (typeof file === "string") {
      skipped.push({ path: sourcePath, reason: file });
      continue;
    }
    const id = file.exported?.id ?? await idOf(file, sourcePath);
    const duplicate = sources.get(id);
    const reason = duplicate ? `it is the same decision as ${duplicate.sourcePath}` : faultOfExport(view, file);
    if (reason) skipped.push({ path: sourcePath, reason });
    else sources.set(id, { ...file, id, sourcePath });
  }
  const exists = (id: string): boolean => sources.has(id) || view.catalog.find(id) !== undefined;
  const all = [...sources.values()];
  const incoming = all.map((source): IncomingRecord => {
    const { sourcePath, sha256, folder, exported } = source;
    if (source.hadSecrets) {
      view.warnings.push({ message: `${sourcePath}: text that looks like a secret was redacted.` });
    }
    const origin = {
      source_path: sourcePath,
      source_sha256: sha256,
      ...folder && { source_folder: sourcePathOf(root, folder) || "." },
    };
    return {
      ...source,
      record: { ...origin, ...exported ? exportedRecord(exported, exists) : adrRecord(view, source, all) },
    };
  });
  warnOfNoStatus(view, all);
  return { incoming, skipped };
}

/** Whether the file that a decision was imported from is no longer there. */
export function hasLostSource({ location }: View, { sourcePath }: Entry): boolean {
  return sourcePath !== undefined && !statIfPresent(resolve(location.root, sourcePath));
}

/** A file keeps the id that it was imported under, also after a move. A new one gets an id that derives from its path. */
function idFinder(view: View): (file: AdrFile, sourcePath: string) => Promise<string> {
  const decisions = view.catalog.ofType("decision");
  const byPath = new Map(decisions.map((entry) => [entry.sourcePath, entry]));
  const lost = new Set(decisions.filter((entry) => hasLostSource(view, entry)));
  return async (file, sourcePath) => {
    const moveTests: ((entry: Entry) => boolean)[] = [
      (entry) => view.contentOf(entry).source_sha256 === file.sha256,
      (entry) => entry.title === file.adr.title,
      (entry) => basename(entry.sourcePath ?? "").startsWith(`${file.name}.`),
    ];
    const earlier = byPath.get(sourcePath) ?? moveTests.map((test) => [...lost].find(test)).find(Boolean);
    if (earlier) {
      lost.delete(earlier);
      return earlier.id;
    }
    const id = await derivedId(file.name, sourcePath);
    // A record that has moved away keeps the id of this path.
    return view.catalog.find(id)?.sourcePath ? await derivedId(file.name, sourcePath + file.sha256) : id;
  };
}

async function derivedId(name: string, seed: string): Promise<string> {
  const tail = Number.parseInt((await sha256(seed)).slice(0, 12), 16).toString(36).padStart(6, "0").slice(-6);
  return `dec-adr-${slugOf(name, 40) || "record"}-${tail}`;
}

function faultOfExport({ location }: View, { exported }: AdrFile): string | undefined {
  if (!exported) return undefined;
  const { id, fields: { files } } = exported;
  if (!SAFE_ID.test(id) || isDeviceName(id)) return `its decision-id, ${quote(id)}, is not an id`;
  const outside = files.find((file) => projectPath({ ...location, start: location.root }, file) === undefined);
  return outside && `its decision-files entry ${quote(outside)} leads outside the project`;
}

/** One warning for all, since some teams never write a status. */
function warnOfNoStatus({ warnings }: View, sources: readonly Source[]): void {
  const paths = sources.filter(({ adr, exported }) => !exported && adr.status === "unknown" && !adr.statusText)
    .map(({ sourcePath }) => sourcePath);
  if (paths.length === 0) return;
  const names = paths.slice(0, 10).join(", ") + (paths.length > 10 ? ", …" : "");
  warnings.push({
    message: `No status was found in ${counted(paths.length, "record")}, which will count as live: ${names}`,
  });
}

function exportedRecord(decision: PortableDecision, exists: (id: string) => boolean): JsonObject {
  return {
    date: decision.date,
    title: clip(decision.title, MAX_TITLE_LENGTH),
    status: statusIn(decision.status),
    status_text: decision.statusText,
    ...decision.fields,
    supersedes: decision.supersedes.filter(exists),
    superseded_by: decision.supersededBy.filter(exists),
    front_matter: decision.frontMatter,
    ...textFields(decision.text),
  };
}

function adrRecord(view: View, source: Source, all: readonly Source[]): JsonObject {
  const { adr, sourcePath, path, folder = dirname(path) } = source;
  const warn = (problem: string): void => {
    const message = `${sourcePath}: ${problem}`;
    // One link may be read from the status, a label and a sentence alike.
    if (!view.warnings.some((warning) => warning.message === message)) view.warnings.push({ message });
  };
  const idsOf = (references: Reference[]): string[] => {
    const found = references.map((reference) => referredTo(view, reference, source, all));
    const resolved = new Set(found.filter((ids) => ids.length === 1).flat());
    references.forEach((reference, at) => {
      const ids = found[at] ?? [];
      if (ids.some((id) => resolved.has(id))) return;
      const name = "link" in reference ? reference.link : `number ${reference.number}`;
      warn(`${ids.length || "no"} records answer to ${name}, so that link was left out.`);
    });
    return [...resolved].filter((id) => id !== source.id);
  };
  if (adr.unreadDate) warn(`the date ${quote(adr.unreadDate)} is unclear and was left out. Write it as YYYY-MM-DD.`);
  if (adr.status === "unknown" && adr.statusText) {
    warn(
      `the status ${quote(oneLine(adr.statusText))} cannot be read, so the record counts as live. ` +
        "Start it with accepted, proposed, rejected, deprecated or superseded.",
    );
  }
  const files = namedPaths(adr.text, view.location.root, path, folder);
  // Tags that someone added to the stored record stay, unless the file has its own.
  const { tags, ...fields } = adr.fields;
  return {
    date: adr.date,
    title: adr.title,
    status: adr.status,
    status_text: adr.statusText,
    ...fields,
    ...tags.length > 0 && { tags },
    files,
    supersedes: idsOf(adr.claims.supersedes),
    superseded_by: idsOf(adr.claims.supersededBy),
    front_matter: adr.frontMatter,
    ...textFields(adr.text),
  };
}

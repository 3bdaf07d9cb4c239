import { basename, resolve } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { formatJson } from "../../shared/storage/json_file.ts";
import type { Warning } from "../../shared/tools/envelope.ts";
import { type JsonObject, sameValue } from "../../shared/values.ts";
import { snapshotsIn } from "../model/snapshots.ts";
import { hashFiles } from "../reads/governed_files.ts";
import { textsOf } from "../model/stored_values.ts";
import { importedText } from "../rules/record_text.ts";
import { readRecord } from "../store/record_files.ts";
import { FORMAT, recordFile } from "../model/entry.ts";
import type { Store } from "../store/store.ts";
import type { View } from "../store/view.ts";
import { findFiles } from "./adr_files.ts";
import { hasLostSource, type IncomingRecord, readIncoming, type Skipped } from "./incoming.ts";
import { matchesStored } from "./portable.ts";

export interface ImportOptions {
  dryRun: boolean;
  warnings: Warning[];
  progress(done: number, total: number): void;
}

export type ImportReport = {
  imported: number;
  updated: number;
  unchanged: number;
  skipped: Skipped[];
  dry_run: boolean;
};

type Step = { kind: "imported" | "updated"; file: string; content: string } | { kind: "unchanged" } | Skipped;

/** Other writers get the lock between batches. An import that is cut short is finished by running it again. */
const BATCH_SIZE = 100;

/** @throws {ToolError} `NOTHING_IMPORTED` if the folders hold no record that can be read. */
export async function importAdrs(
  store: Store,
  folders: readonly string[],
  options: ImportOptions,
): Promise<ImportReport> {
  const { dryRun, warnings, progress } = options;
  const found = folders.flatMap((folder) => findFiles(resolve(store.location.start, folder)));
  const files = [...new Map(found.map((file) => [file.path, file])).values()];
  const view = await store.read(warnings);
  const { incoming, skipped } = await readIncoming(view, files);

  const report: ImportReport = { imported: 0, updated: 0, unchanged: 0, skipped, dry_run: dryRun };
  for (let done = 0; done < incoming.length; done += BATCH_SIZE) {
    const batch = incoming.slice(done, done + BATCH_SIZE);
    const plan = (current: View): Promise<Step[]> => Promise.all(batch.map((record) => stepFor(current, record)));
    const steps = dryRun ? await plan(view) : await store.write(warnings, async (draft) => {
      const planned = await plan(draft.view);
      for (const step of planned) if ("file" in step) draft.files.set(step.file, step.content);
      draft.log("adr.imported", { count: draft.files.size, folders });
      return planned;
    });
    for (const step of steps) {
      if ("reason" in step) report.skipped.push(step);
      else report[step.kind]++;
    }
    progress(done + batch.length, incoming.length);
  }
  if (report.imported + report.updated + report.unchanged === 0) throw nothingImported(folders, report);
  return report;
}

function nothingImported(folders: readonly string[], { skipped }: ImportReport): ToolError {
  const reasons = skipped.slice(0, 5).map(({ path, reason }) => ` Skipped ${path}: ${reason}.`).join("");
  const message = `No record in ${folders.join(", ")} could be imported.${reasons} ` +
    "Name a folder of records in Markdown, AsciiDoc or reStructuredText.";
  return new ToolError("validation", "NOTHING_IMPORTED", message, { skipped });
}

async function stepFor(view: View, { id, sourcePath, record, exported, edited }: IncomingRecord): Promise<Step> {
  const entry = view.catalog.find(id);
  const file = entry?.file ?? recordFile("decision", id);
  const problem = view.problems.find(({ path }) => `/${path}`.endsWith(`/${file}`));
  if (problem) return { path: sourcePath, reason: `its record was left alone: ${problem.message}` };
  if (!entry) {
    if (view.catalog.inFile(file)) return { path: sourcePath, reason: `${file} holds another decision` };
    const content = formatJson({ format: FORMAT, id, type: "decision", ...record, ...await governedBy(view, record) });
    return { kind: "imported", file, content };
  }
  if (entry.type !== "decision") return { path: sourcePath, reason: `its id belongs to ${file}` };

  // As it is in its file: revisions are laid over it when it is read.
  const stored = readRecord(view.location, entry.file);
  let next: JsonObject = {
    ...stored,
    ...record,
    ...!exported && await governedBy(view, record, stored, view.contentOf(entry)),
  };
  // An exported copy of a decision that lives elsewhere brings edits to its wording, but not its links or its source.
  if (exported && entry.sourcePath !== sourcePath && !hasLostSource(view, entry)) {
    if (!edited || await matchesStored(view, entry, exported)) return { kind: "unchanged" };
    const status = record.status === "superseded" ? stored.status : record.status;
    next = { ...stored, title: record.title, status, ...exported.fields, front_matter: exported.frontMatter };
  }
  return sameValue(next, stored) ? { kind: "unchanged" } : { kind: "updated", file, content: formatJson(next) };
}

/**
 * The paths that a record governs, with the hashes by which a moved file is followed. A stored path stays, as one that was
 * added by hand or has since moved must, unless an edit has taken its name out of the text.
 */
async function governedBy(
  view: View,
  record: JsonObject,
  stored: JsonObject = {},
  current: JsonObject = stored,
): Promise<JsonObject> {
  // Changing the stored list would cancel the revision that has replaced it.
  if (!sameValue(textsOf(current.files), textsOf(stored.files))) return { files: stored.files };
  const [before = "", now = ""] = [importedText(stored), importedText(record)];
  const kept = textsOf(stored.files).filter((path) => now.includes(basename(path)) || !before.includes(basename(path)));
  const added = textsOf(record.files).filter((path) => !kept.includes(path));
  const hashes = [
    ...snapshotsIn(stored.file_hashes).filter(({ path }) => kept.includes(path)),
    ...await hashFiles(view, added),
  ];
  return { files: [...kept, ...added], file_hashes: hashes.length > 0 ? hashes : undefined };
}

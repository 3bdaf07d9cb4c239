import { resolve } from "node:path";
import { formatJson } from "../../shared/storage/json_file.ts";
import type { Warning } from "../../shared/tools/envelope.ts";
import { sameValue } from "../../shared/values.ts";
import { FORMAT, recordFile } from "../model/entry.ts";
import type { Store } from "../store/store.ts";
import type { View } from "../store/view.ts";
import { readAdrFiles } from "./adr_files.ts";
import { type Candidate, readCandidates, type Skipped } from "./candidates.ts";
import { saysTheSame } from "./portable.ts";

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

export async function importAdrs(
  store: Store,
  folders: readonly string[],
  options: ImportOptions,
): Promise<ImportReport> {
  const { dryRun, warnings, progress } = options;
  const found = folders.flatMap((folder) => readAdrFiles(resolve(store.location.start, folder)));
  const files = [...new Map(found.map((file) => [file.path, file])).values()];
  const view = await store.read(warnings);
  const { candidates, skipped } = await readCandidates(view, files);

  const report: ImportReport = { imported: 0, updated: 0, unchanged: 0, skipped, dry_run: dryRun };
  for (let done = 0; done < candidates.length; done += BATCH_SIZE) {
    const batch = candidates.slice(done, done + BATCH_SIZE);
    const plan = (current: View): Promise<Step[]> => Promise.all(batch.map((candidate) => stepFor(current, candidate)));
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
    progress(done + batch.length, candidates.length);
  }
  return report;
}

async function stepFor(view: View, { id, sourcePath, record, exported, edited }: Candidate): Promise<Step> {
  const entry = view.catalog.find(id);
  const file = entry?.file ?? recordFile("decision", id);
  const problem = view.problems.find(({ path }) => `/${path}`.endsWith(`/${file}`));
  if (problem) return { path: sourcePath, reason: `its record was left alone: ${problem.message}` };
  if (!entry) {
    if (view.catalog.inFile(file)) return { path: sourcePath, reason: `${file} holds another decision` };
    return { kind: "imported", file, content: formatJson({ format: FORMAT, id, type: "decision", ...record }) };
  }
  if (entry.type !== "decision") return { path: sourcePath, reason: `its id belongs to ${file}` };

  const stored = view.contentOf(entry);
  let next = { ...stored, ...record };
  // An exported copy of a decision that lives elsewhere brings edits to its wording, but not its links or its source.
  if (exported && entry.sourcePath !== sourcePath) {
    if (!edited || await saysTheSame(view, entry, exported)) return { kind: "unchanged" };
    const status = record.status === "superseded" ? stored.status : record.status;
    next = { ...stored, title: record.title, status, ...exported.fields };
  }
  return sameValue(next, stored) ? { kind: "unchanged" } : { kind: "updated", file, content: formatJson(next) };
}

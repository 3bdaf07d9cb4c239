import { compareText } from "../../shared/values.ts";
import type { StaleSource } from "../store/source_files.ts";
import { stateProblem } from "../store/state_file.ts";
import { linksOf } from "../rules/catalog.ts";
import { type Problem, shownPath } from "../store/record_files.ts";
import type { View } from "../store/view.ts";
import { staleSources } from "./summary.ts";

export type CheckReport = {
  /** How many records could be read. */
  records: number;
  /** Files that are broken, conflicted or of a newer format. */
  broken: Problem[];
  /** Links to records that are not there. */
  dangling: Problem[];
  stale: (StaleSource & { id: string })[];
};

export function brokenFiles(view: View): Problem[] {
  return [stateProblem(view.location) ?? [], view.problems].flat();
}

export async function checkStore(view: View): Promise<CheckReport> {
  const { catalog, location } = view;
  const entries = catalog.all().sort((left, right) => compareText(left.file, right.file));
  const report: CheckReport = { records: entries.length, broken: brokenFiles(view), dangling: [], stale: [] };
  for (const entry of entries) {
    const problem = (code: string, text: string): Problem => {
      const path = shownPath(location, entry.file);
      return { path, code, message: `${path} ${text}` };
    };
    const original = catalog.find(entry.id);
    if (original && original !== entry) {
      report.broken.push(problem("DUPLICATE_ID", `has the same id as ${original.file}. Remove it or change its id.`));
    }
    for (const id of linksOf(entry).filter((id) => !catalog.find(id))) {
      report.dangling.push(problem("DANGLING_LINK", `links to ${id}, which is not there. Restore it from git.`));
    }
    if (entry.type !== "evidence") continue;
    for (const source of await staleSources(view, entry)) report.stale.push({ id: entry.id, ...source });
  }
  return report;
}

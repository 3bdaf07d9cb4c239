import { compareText } from "../shared/values.ts";
import type { Entry } from "./model/entry.ts";
import { matchesAnyFile, movedTo } from "./reads/governed_files.ts";
import { checkEvidence, checkImport, type StaleSource } from "./reads/staleness.ts";
import { rivalsMessage } from "./reads/summary.ts";
import { linksOf } from "./rules/catalog.ts";
import { isLive, rivalSuccessors, uncertaintyOf } from "./rules/links.ts";
import { type Problem, shownPath } from "./store/record_files.ts";
import { brokenFiles, type View } from "./store/view.ts";

/** Something that a person should look at. Every kind but `moved` fails `check --strict`. */
export interface CheckFinding {
  kind: "unmatched" | "rivals" | "uncertain" | "unimported" | "moved";
  id?: string;
  path?: string;
  message: string;
}

export type CheckReport = {
  /** How many records could be read. */
  records: number;
  /** Files that are broken, conflicted or of a newer format. */
  broken: Problem[];
  /** Links to records that are not there. */
  dangling: Problem[];
  /** `id` is that of the evidence, or of the imported decision. */
  stale: (StaleSource & { id: string })[];
  /** Absent if there are none. */
  findings?: CheckFinding[];
};

export async function checkStore(view: View): Promise<CheckReport> {
  const { catalog, location } = view;
  const entries = catalog.all().filter(({ unreadable }) => !unreadable)
    .sort((left, right) => compareText(left.file, right.file));
  const report: CheckReport = { records: entries.length, broken: brokenFiles(view), dangling: [], stale: [] };
  const findings: CheckFinding[] = [];
  for (const entry of entries) {
    const { id } = entry;
    const problem = (code: string, text: string): Problem => {
      const path = shownPath(location, entry.file);
      return { path, code, message: `${path} ${text}` };
    };
    const original = catalog.find(id);
    if (original && original !== entry) {
      report.broken.push(problem("DUPLICATE_ID", `has the same id as ${original.file}. Remove it or change its id.`));
    }
    for (const link of linksOf(entry).filter((link) => !catalog.find(link))) {
      const text = `links to ${link}, which is not there. Restore it from git, or forget that id to drop the link.`;
      report.dangling.push(problem("DANGLING_LINK", text));
    }
    if (entry.type === "evidence") {
      const { stale, moved } = await checkEvidence(view, entry);
      report.stale.push(...stale.map((source) => ({ id, ...source })));
      findings.push(...moved.map(({ from, to }) => movedFinding(id, from, to)));
    } else if (entry.type === "decision") {
      const outdated = await checkImport(view, entry);
      if (outdated) report.stale.push({ id, ...outdated });
      findings.push(...await checkDecision(view, entry));
    }
  }
  for (const path of await findUnimported(view)) {
    findings.push({ kind: "unimported", path, message: `${path} is not imported. Run import-adr on its folder.` });
  }
  return findings.length > 0 ? { ...report, findings } : report;
}

/** The new records in imported folders. Most stores have no import, and need not load the parsers. */
export async function findUnimported(view: View): Promise<string[]> {
  if (!view.catalog.ofType("decision").some(({ sourcePath }) => sourcePath)) return [];
  return await (await import("./adr/unimported.ts")).unimportedFiles(view);
}

async function checkDecision(view: View, entry: Entry): Promise<CheckFinding[]> {
  const { catalog } = view;
  const { id, governs = [] } = entry;
  const findings: CheckFinding[] = [];
  const rivals = rivalSuccessors(catalog, entry);
  if (rivals.length > 0) findings.push({ kind: "rivals", id, message: rivalsMessage(entry, rivals) });
  const uncertainty = uncertaintyOf(catalog, entry);
  if (uncertainty) findings.push({ kind: "uncertain", id, message: `${id}: ${uncertainty}` });
  for (const path of isLive(catalog, entry) ? governs.filter((path) => !matchesAnyFile(view, path)) : []) {
    const to = await movedTo(view, entry, path);
    const message = `${id} governs ${path}, which matches no file. Correct its files with revise_decision.`;
    findings.push(to ? movedFinding(id, path, to) : { kind: "unmatched", id, path, message });
  }
  return findings;
}

function movedFinding(id: string, path: string, to: string): CheckFinding {
  return { kind: "moved", id, path, message: `${path} is now ${to}, in ${id}. Reconfirm the decision to store that.` };
}

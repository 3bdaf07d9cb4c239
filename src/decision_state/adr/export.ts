import { join, resolve } from "node:path";
import { settleFolder, writeAtomically } from "../../shared/storage/atomic_write.ts";
import { listFolder } from "../../shared/storage/files.ts";
import { ensureFolder } from "../../shared/storage/folders.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { compareText } from "../../shared/values.ts";
import { escapeText } from "../rules/markdown.ts";
import { evidenceOf, predecessors, reflectionsOn, successors } from "../rules/links.ts";
import type { Entry } from "../model/entry.ts";
import { slugOf } from "../rules/ids.ts";
import type { View } from "../store/view.ts";
import { sourcePathOf } from "./adr_files.ts";
import type { Skipped } from "./incoming.ts";
import { parseMadr, type PortableDecision, renderMadr, wasEdited } from "./madr.ts";
import { matchesStored, portableDecision } from "./portable.ts";

export type ExportReport = { exported: number; unchanged: number; skipped: Skipped[]; folder: string };

/** A file that is already in the folder. */
type Present = { name: string; text: string; exported?: PortableDecision };

/** Writes one file for each decision. A decision keeps its file from one export to the next, and no other is touched. */
export async function exportAdrs(view: View, given: string): Promise<ExportReport> {
  const { catalog, location } = view;
  const folder = resolve(location.start, given);
  const shown = (name: string): string => sourcePathOf(location.root, join(folder, name));
  settleFolder(folder);
  const listed = listFolder(folder);
  const present = new Map<string, Present>();
  for (const { name } of listed.filter((entry) => entry.isFile && entry.name.endsWith(".md"))) {
    const text = readTextFile(join(folder, name)) ?? "";
    const exported = parseMadr(text);
    present.set(exported?.id ?? shown(name), { name, text, exported });
  }
  const fileOf = ({ id, sourcePath = "" }: Entry): Present | undefined => present.get(id) ?? present.get(sourcePath);

  const decisions = catalog.ofType("decision").filter((entry) => catalog.find(entry.id) === entry && !entry.unreadable)
    .sort((left, right) => compareText(left.date ?? "", right.date ?? "") || compareText(left.id, right.id));
  let number = listed.reduce(
    (highest, { name }) => Math.max(highest, Number(/^\d{1,6}(?!\d)/.exec(name)?.[0] ?? 0)),
    0,
  );
  const names = new Map(decisions.map((entry) => [
    entry,
    fileOf(entry)?.name ?? `${String(++number).padStart(4, "0")}-${slugOf(entry.title, 60) || "decision"}.md`,
  ]));

  ensureFolder(folder);
  const report: ExportReport = { exported: 0, unchanged: 0, skipped: [], folder };
  for (const [entry, name] of names) {
    const page = await pageFor(view, entry, names);
    const file = fileOf(entry);
    const reason = file && await reasonToKeep(view, entry, file);
    if (reason) report.skipped.push({ path: shown(name), reason });
    else if (file?.text === page) report.unchanged++;
    else report.exported += Number(writeAtomically(join(folder, name), page, { oneOfMany: true }));
  }
  return report;
}

async function reasonToKeep(view: View, entry: Entry, { text, exported }: Present): Promise<string | undefined> {
  if (!exported) return "the decision was imported from this file";
  if (!await wasEdited(text)) return undefined;
  return await matchesStored(view, entry, exported)
    ? "it has been edited. Delete it to export it afresh"
    : "it has been edited. Run import-adr to take the edits in";
}

function pageFor(view: View, entry: Entry, names: ReadonlyMap<Entry, string>): Promise<string> {
  const { catalog } = view;
  const label = (other: Entry): string => `ADR-${/^\d+/.exec(names.get(other) ?? "")?.[0] ?? other.id}`;
  const link = (other: Entry): string => `[${label(other)}](${encodeURIComponent(names.get(other) ?? "")})`;
  const later = successors(catalog, entry);
  const decision = portableDecision(view, entry);
  if (later.length > 0) decision.status = `superseded by ${later.map(label).join(", ")}`;
  return renderMadr(decision, [
    ...predecessors(catalog, entry).map((other) => `Supersedes ${link(other)}`).sort(),
    ...later.map((other) => `Superseded by ${link(other)}`),
    ...evidenceOf(catalog, entry).map(({ title }) => `Evidence: ${escapeText(title)}`),
    ...reflectionsOn(catalog, entry).map(({ outcome, title }) => escapeText(`Outcome (${outcome}): ${title}`)),
  ]);
}

import { counted } from "../shared/amounts.ts";
import { print, printEnvelope, printNotice } from "../shared/cli/output.ts";
import { type Invocation, UsageError } from "../shared/cli/program.ts";
import { ToolError } from "../shared/errors.ts";
import { isFolder } from "../shared/try_fs.ts";
import { failure, success, type Warning } from "../shared/tools/envelope.ts";
import type { JsonObject } from "../shared/values.ts";
import type { Skipped } from "./adr/incoming.ts";
import { exportAdrs } from "./adr/export.ts";
import { importAdrs } from "./adr/import.ts";
import { openStore } from "./open_store.ts";
import { type CheckReport, checkStore } from "./check.ts";
import { resolveMerge } from "./writes/resolve_merge.ts";
import { STATE_FILE } from "./store/state_file.ts";
import { undoUpdate } from "./writes/update_state.ts";
import { shownPath } from "./store/record_files.ts";
import { decisionsUsing, isLive } from "./rules/links.ts";
import type { View } from "./store/view.ts";
import type { Store } from "./store/store.ts";

function report(invocation: Invocation, data: JsonObject, warnings: Warning[], lines: string[]): number {
  return printEnvelope(success(data, warnings), { json: invocation.has("json"), render: () => lines.join("\n") });
}

function soleOperand({ operands }: Invocation, what: string): string {
  const [operand] = operands;
  if (operand && operands.length === 1) return operand;
  throw new UsageError(`Give exactly one ${what}.`);
}

function skippedLines(skipped: Skipped[]): string[] {
  return skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`);
}

export async function importCommand(invocation: Invocation): Promise<number> {
  if (invocation.operands.length === 0) throw new UsageError("Give at least one folder of decision records.");
  // An unset shell variable would otherwise make a decision of every Markdown file in the project.
  if (invocation.operands.includes("")) throw new UsageError("A folder's name is empty. For this folder, give a dot.");
  const warnings: Warning[] = [];
  const dryRun = invocation.has("dry-run");
  const progress = (done: number, total: number): void => printNotice(`${done} of ${total} records`);
  const data = await importAdrs(openStore(invocation), invocation.operands, { dryRun, warnings, progress });
  const { imported, updated, unchanged, skipped } = data;
  const totals = `${imported} imported, ${updated} updated, ${unchanged} unchanged, ${skipped.length} skipped.`;
  const note = dryRun ? " This was a dry run: nothing was written." : "";
  return report(invocation, data, warnings, [...skippedLines(skipped), totals + note]);
}

export async function exportCommand(invocation: Invocation): Promise<number> {
  const folder = soleOperand(invocation, "folder to write to");
  const view = await openStore(invocation).read();
  const data = await exportAdrs(view, folder);
  const totals = `${data.exported} exported to ${folder}, ${data.unchanged} unchanged, ${data.skipped.length} skipped.`;
  return report(invocation, data, [...view.warnings, ...view.problems.map((problem) => ({ ...problem }))], [
    ...skippedLines(data.skipped),
    totals,
  ]);
}

export async function undoCommand(invocation: Invocation): Promise<number> {
  const id = soleOperand(invocation, "update id");
  const warnings: Warning[] = [];
  const data = await openStore(invocation).write(warnings, (draft) => undoUpdate(draft, id));
  return report(invocation, data, warnings, [`Restored ${data.changed.join(", ")} as update ${data.update_id}.`]);
}

export async function resolveMergeCommand(invocation: Invocation): Promise<number> {
  const store = openStore(invocation);
  const warnings: Warning[] = [];
  const merged = await store.write(warnings, resolveMerge);
  const path = shownPath(store.location, STATE_FILE);
  const text = merged
    ? `Merged both sides of ${path} as update ${merged.update_id}. Add the state folder with git, then commit.`
    : `${path} has no conflict.`;
  return report(invocation, { resolved: merged !== undefined, ...merged }, warnings, [text]);
}

export async function checkCommand(invocation: Invocation): Promise<number> {
  const store = openStore(invocation);
  const view = await store.read();
  const data = await checkStore(view);
  const { records, broken, dangling, stale, findings = [] } = data;
  const doubts = findings.filter(({ kind }) => kind !== "moved").length;
  const totals = `${counted(records, "record")} read: ${counted(broken.length, "broken file")}, ` +
    `${counted(dangling.length, "dangling link")}, ${counted(stale.length, "stale source")}` +
    (doubts > 0 ? `, ${counted(doubts, "other finding")}.` : ".");
  const lines = [
    ...broken.map(({ message }) => `broken: ${message}`),
    ...dangling.map(({ message }) => `dangling: ${message}`),
    ...stale.map((source) => staleLine(view, source)),
    ...findings.map(({ kind, message }) => `${kind}: ${message}`),
    totals,
  ];
  const faults = broken.length + dangling.length + (invocation.has("strict") ? stale.length + doubts : 0);
  if (faults === 0) return report(invocation, data, absenceOf(store), lines);
  if (invocation.has("json")) {
    return printEnvelope(failure(new ToolError("state_conflict", "CHECK_FAILED", totals, data)), { json: true });
  }
  print(lines.join("\n"));
  return 1;
}

/** Names the decisions too, since it is they that are reconfirmed. */
function staleLine({ catalog }: View, { id, path, reason, moved_to }: CheckReport["stale"][number]): string {
  const entry = catalog.find(id);
  const users = entry ? decisionsUsing(catalog, entry).filter((user) => isLive(catalog, user)) : [];
  const under = users.length > 0 ? `, under ${users.map((user) => user.id).join(" and ")}` : "";
  return `stale: ${path} (${reason}${moved_to ? ` to ${moved_to}` : ""}), in ${id}${under}`;
}

/** A job that names the wrong folder would otherwise pass for ever, and look like one that checked something. */
function absenceOf({ location: { folder } }: Store): Warning[] {
  if (isFolder(folder)) return [];
  return [{ message: `There is no state folder at ${folder}. If it lies elsewhere, name it with --state-dir.` }];
}

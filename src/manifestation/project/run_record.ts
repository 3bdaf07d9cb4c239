// What other processes need to know about the run in a repository: whose it is, and how to stop it.
import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { isStillRunning, ownIdentity } from "../../shared/process/process_identity.ts";
import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { removeIfPresent } from "../../shared/storage/folders.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { tryParseJson } from "../../shared/values.ts";
import { idSchema } from "../model/plan.ts";
import { localPath } from "../workspace/mod.ts";

const recordSchema = z.object({
  project_id: idSchema,
  run_id: z.string(),
  server: z.object({ pid: z.number().int().min(1), started: z.number() }),
});

export type RunRecord = z.infer<typeof recordSchema>;

/** The ids of this process's runs, since a dead server may have had our pid. */
const ownRuns = new Set<string>();

/** The record of a live run, or of one that was killed. */
export function readRunRecord(root: string): RunRecord | undefined {
  return recordSchema.safeParse(tryParseJson(readTextFile(recordPath(root)) ?? "")).data;
}

export async function liveRun(root: string): Promise<RunRecord | undefined> {
  const record = readRunRecord(root);
  return record && (record.server.pid === Deno.pid ? ownRuns.has(record.run_id) : await isStillRunning(record.server))
    ? record
    : undefined;
}

/** Hold the run lock. */
export function announceRun(root: string, projectId: string): RunRecord {
  const record = { project_id: projectId, run_id: crypto.randomUUID(), server: ownIdentity() };
  writeAtomically(recordPath(root), JSON.stringify(record), { temporary: `${recordPath(root)}.tmp` });
  ownRuns.add(record.run_id);
  return record;
}

export function withdrawRun(root: string, { run_id }: RunRecord): void {
  ownRuns.delete(run_id);
  for (const path of [stopPath(root), recordPath(root)]) removeIfPresent(path);
}

/** A file, since a signal would end the whole server, and Windows has none to send. */
export function requestStop(root: string, { run_id }: RunRecord): void {
  writeAtomically(stopPath(root), run_id);
}

export function isStopRequested(root: string, { run_id }: RunRecord): boolean {
  return readTextFile(stopPath(root)) === run_id;
}

export function runInProgress(record: RunRecord | undefined): ToolError {
  const who = record ? `Project ${record.project_id} is running (process ${record.server.pid})` : "A run is going on";
  const message = `${who} in this repository. Follow it with status, or end it with stop_run, then try again.`;
  return new ToolError("state_conflict", "RUN_IN_PROGRESS", message, { project_id: record?.project_id });
}

function recordPath(root: string): string {
  return localPath(root, "run.json");
}

function stopPath(root: string): string {
  return localPath(root, "stop");
}

// What other processes, and the next run after a crash, need to know about a run.
import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { isStillRunning, killIdentified } from "../../shared/process/process_identity.ts";
import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { disk } from "../../shared/storage/disk.ts";
import { removeIfPresent } from "../../shared/storage/folders.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { explainWriteError } from "../../shared/storage/write_errors.ts";
import { tryParseJson } from "../../shared/values.ts";
import { localPath, SCRATCH_NAME } from "../checkout/local_files.ts";
import { removeWorktree } from "../checkout/worktree.ts";
import { agentTimeoutMs, testTimeoutMs, type Variables } from "../settings.ts";

const markSchema = z.object({ pid: z.number().int().min(1), started: z.number() });

const recordSchema = z.object({
  format: z.literal(1),
  project_id: z.string(),
  server: markSchema,
  /** The latest agent or command. */
  child: markSchema.optional(),
  scratch: z.string().regex(SCRATCH_NAME),
});

export type RunRecord = z.infer<typeof recordSchema>;

/** The record is the last whole line of its file. */
export function readRunRecord(root: string): RunRecord | undefined {
  const line = readTextFile(recordPath(root))?.split("\n").at(-2);
  return recordSchema.safeParse(tryParseJson(line ?? "")).data;
}

/** Appended, since that is done for every child, and not synced, since a power cut ends processes too. */
export function writeRunRecord(root: string, record: RunRecord): void {
  try {
    const file = disk.append(recordPath(root));
    try {
      file.write(new TextEncoder().encode(`${JSON.stringify(record)}\n`));
    } finally {
      file.close();
    }
  } catch (error) {
    throw explainWriteError(error, recordPath(root));
  }
}

export async function liveRun(root: string): Promise<RunRecord | undefined> {
  const record = readRunRecord(root);
  return record && (record.server.pid === Deno.pid ? ownRuns.has(record.scratch) : await isStillRunning(record.server))
    ? record
    : undefined;
}

/** The scratch folders of this process's runs, since a dead server may have had our pid. */
const ownRuns = new Set<string>();

export function announceRun(root: string, record: RunRecord): void {
  removeIfPresent(recordPath(root));
  writeRunRecord(root, record);
  ownRuns.add(record.scratch);
}

export function withdrawRun(root: string, { scratch }: RunRecord): void {
  ownRuns.delete(scratch);
  removeWorktree(root, scratch);
  removeIfPresent(scratch, { recursive: true });
  for (const path of [stopPath(root), recordPath(root)]) removeIfPresent(path);
}

/** Ends what a dead server left: its agent or command, its worktree and its record. Hold the run lock. */
export function clearDeadRun(root: string, env: Variables): void {
  const record = readRunRecord(root);
  if (!record) return;
  if (record.child) killIdentified(record.child, Math.max(agentTimeoutMs(env), testTimeoutMs(env)));
  withdrawRun(root, record);
}

/** A file, since a signal would end the whole server, and Windows has none to send. */
export function requestStop(root: string, { scratch }: RunRecord): void {
  writeAtomically(stopPath(root), scratch);
}

export function isStopRequested(root: string, { scratch }: RunRecord): boolean {
  return readTextFile(stopPath(root)) === scratch;
}

export function runInProgress(record: RunRecord | undefined): ToolError {
  const who = record ? `Project ${record.project_id} is running (process ${record.server.pid})` : "A run is going on";
  const message = `${who} in this repository. Follow it with status, or end it with stop_run, then try again.`;
  return new ToolError("state_conflict", "RUN_IN_PROGRESS", message, { project_id: record?.project_id });
}

function recordPath(root: string): string {
  return localPath(root, "run.jsonl");
}

function stopPath(root: string): string {
  return localPath(root, "stop");
}

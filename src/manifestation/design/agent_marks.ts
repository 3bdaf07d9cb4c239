// Lets a later call end an agent whose server was killed during the interview, the spec or the plan.
// Such calls may overlap, so each agent has a file of its own.
import { join } from "node:path";
import * as z from "zod";
import { isStillRunning, killIdentified } from "../../shared/process/process_identity.ts";
import { logLine } from "../../shared/stdio.ts";
import { createFile, discard } from "../../shared/storage/atomic_write.ts";
import { listFolder } from "../../shared/storage/files.ts";
import { ensureFolder } from "../../shared/storage/folders.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { messageOf, tryParseJson } from "../../shared/values.ts";
import { localPath, SCRATCH_NAME } from "../checkout/local_files.ts";

const pid = z.number().int().min(1);

const markSchema = z.object({
  format: z.literal(1),
  server: pid,
  agent: pid,
  started: z.number(),
  time_limit_ms: z.number(),
  scratch: z.string().regex(SCRATCH_NAME),
});

/** The marks that this process made, since a dead server may have had our pid. */
const ownMarks = new Set<string>();

/** Gives the function to call once the agent has ended. A failure to mark it is no reason to waste its call. */
export function markAgent(root: string, agent: number, scratch: string, timeLimitMs: number): () => void {
  const path = join(marksFolder(root), `${crypto.randomUUID()}.json`);
  const mark = { format: 1, server: Deno.pid, agent, started: Date.now(), time_limit_ms: timeLimitMs, scratch };
  ownMarks.add(path);
  try {
    ensureFolder(marksFolder(root));
    // Not synced, since a power cut ends processes too.
    createFile(path, JSON.stringify(mark), { sync: false });
  } catch (error) {
    logLine(`Could not note the agent's process: ${messageOf(error)}`);
  }
  return () => {
    discard(path);
    ownMarks.delete(path);
  };
}

/** Ends the agents of dead servers, and removes their temporary files, which may hold the user's settings. */
export async function clearOrphanedAgents(root: string): Promise<void> {
  try {
    for (const { name } of listFolder(marksFolder(root))) await clearIfOrphaned(join(marksFolder(root), name));
  } catch (error) {
    logLine(`Could not look for agents that a killed server left: ${messageOf(error)}`);
  }
}

async function clearIfOrphaned(path: string): Promise<void> {
  if (ownMarks.has(path)) return;
  const mark = markSchema.safeParse(tryParseJson(readTextFile(path) ?? "")).data;
  // One that cannot be read may be half written.
  if (!mark) return;
  const { server, agent, started } = mark;
  if (server !== Deno.pid && await isStillRunning({ pid: server, started })) return;
  killIdentified({ pid: agent, started }, mark.time_limit_ms);
  discard(mark.scratch, { recursive: true });
  discard(path);
}

function marksFolder(root: string): string {
  return localPath(root, "agents");
}

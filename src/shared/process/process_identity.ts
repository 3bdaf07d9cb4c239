// Recognises a process later, from another process. A pid alone is not enough, since pids are reused.
import { hasProcessGroups, windowsProgram } from "../platform.ts";
import { killTree, outputOf } from "./kill_tree.ts";
import { isDead } from "./liveness.ts";

export interface ProcessIdentity {
  pid: number;
  /** A time by which it had started, in milliseconds since the epoch. A later owner of the pid started after that. */
  started: number;
}

/** `ps` counts whole seconds, and an identity is recorded a moment after the start. */
const TOLERANCE_MS = 5000;

export function ownIdentity(): ProcessIdentity {
  return { pid: Deno.pid, started: Date.now() };
}

/** Whether that process still runs. Where start times cannot be read, a live pid is taken for it. */
export async function isStillRunning(identity: ProcessIdentity): Promise<boolean> {
  if (await isDead(identity.pid)) return false;
  const table = processTable();
  return table.length === 0 ||
    table.some(({ pid, started }) => pid === identity.pid && started < identity.started + TOLERANCE_MS);
}

/** Kills a process whose identity was recorded as it started, with all that it started. Never another owner of the same pid. */
export function killIdentified(identity: ProcessIdentity, longestLifeMs: number): void {
  const table = processTable();
  const leader = table.find(({ pid }) => pid === identity.pid);
  // A pid is not given out again while a group bears it, so members that date from the child's life are its own.
  const isOrphan = ({ group, started }: Row): boolean =>
    group === identity.pid && started > identity.started - TOLERANCE_MS && started < identity.started + longestLifeMs;
  if (leader ? Math.abs(leader.started - identity.started) < TOLERANCE_MS : table.some(isOrphan)) {
    killTree(identity.pid);
  }
}

interface Row extends ProcessIdentity {
  group: number;
}

const WINDOWS_TABLE = "Get-Process | Where-Object StartTime | ForEach-Object " +
  "{ '{0} 0 R {1}' -f $_.Id, [int]((Get-Date) - $_.StartTime).TotalSeconds }";

/** The live processes. A zombie is not one. */
function processTable(): Row[] {
  const text = hasProcessGroups()
    ? outputOf("/bin/ps", ["-A", "-o", "pid=,pgid=,stat=,etime="])
    : outputOf(windowsProgram("powershell", Deno.env.toObject()), ["-NoProfile", "-Command", WINDOWS_TABLE]);
  const now = Date.now();
  return text.split("\n").flatMap((line) => {
    const [pid, group, state, elapsed] = line.trim().split(/\s+/);
    if (!elapsed || state?.startsWith("Z")) return [];
    return [{ pid: Number(pid), group: Number(group), started: now - elapsedSeconds(elapsed) * 1000 }];
  });
}

/** Reads `[[days-]hours:]minutes:seconds`, or plain seconds. */
export function elapsedSeconds(text: string): number {
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = text.split(/[-:]/).map(Number).reverse();
  return ((days * 24 + hours) * 60 + minutes) * 60 + seconds;
}

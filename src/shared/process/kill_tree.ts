import { hasProcessGroups, windowsProgram } from "../platform.ts";

/** Signals the process group that `pid` leads, if any of it is left. */
export function signalGroup(pid: number, signal: Deno.Signal): void {
  if (hasProcessGroups()) signalIfAlive(-pid, signal);
}

/**
 * Kills a process and all that it started. A group kill misses a descendant with a session of its own, and a walk
 * over the process table misses orphans, so this does both.
 */
export function killTree(pid: number): void {
  if (!hasProcessGroups()) {
    outputOf(windowsProgram("taskkill", Deno.env.toObject()), ["/pid", String(pid), "/t", "/f"]);
    return;
  }
  // Stopped first, so that the group cannot start more processes while the table is read.
  signalGroup(pid, "SIGSTOP");
  for (const member of [pid, ...descendantsOf(pid)]) {
    signalGroup(member, "SIGKILL");
    signalIfAlive(member, "SIGKILL");
  }
}

/** The processes below `pid` or in its group, and those below them. None where `ps` is not installed. */
export function descendantsOf(pid: number): number[] {
  const rows = outputOf("/bin/ps", ["-A", "-o", "pid=,ppid=,pgid="]).split("\n")
    .map((row) => row.trim().split(/\s+/).map(Number));
  const tree = new Set([pid]);
  for (const parent of tree) {
    for (const [child, ppid, group] of rows) if (child && (ppid === parent || group === parent)) tree.add(child);
  }
  return [...tree].slice(1);
}

export function signalIfAlive(pid: number, signal: Deno.Signal): void {
  try {
    Deno.kill(pid, signal);
  } catch {
    // It has already gone.
  }
}

/** What a system program prints; nothing if it cannot be run. */
export function outputOf(command: string, args: string[]): string {
  try {
    return new TextDecoder().decode(new Deno.Command(command, { args, stderr: "null" }).outputSync().stdout);
  } catch {
    return "";
  }
}

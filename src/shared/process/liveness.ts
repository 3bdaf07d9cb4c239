import { systemCode } from "../errors.ts";
import { probeProcess } from "../runtime.ts";

const LARGEST_PID = 0x7fff_ffff;

/** Whether a process on this machine is known to be gone. One that we may not query counts as alive. */
export async function isDead(pid: number): Promise<boolean> {
  if (!Number.isInteger(pid) || pid <= 0 || pid > LARGEST_PID) return true;
  try {
    await probeProcess(pid);
    return false;
  } catch (error) {
    return error instanceof Deno.errors.NotFound || systemCode(error) === "ESRCH";
  }
}

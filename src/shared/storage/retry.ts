import { systemCode } from "../errors.ts";
import { isTransientError, SYSTEM, type System } from "../platform.ts";
import { sleepSync } from "../time.ts";

const ATTEMPTS = 50;
const PAUSE_MS = 20;

/** Repeats a change to a file, for up to a second, while Windows refuses it because the file is in use. */
export function retryWhileBusy<T>(change: () => T, system: System = SYSTEM): T {
  for (let attempt = 1;; attempt++) {
    try {
      return change();
    } catch (error) {
      if (attempt === ATTEMPTS || !isTransientError(systemCode(error), system)) throw error;
      sleepSync(PAUSE_MS);
    }
  }
}

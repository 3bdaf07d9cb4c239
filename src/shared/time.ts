/** A longer delay overflows `setTimeout`, which then fires at once. */
export const LONGEST_TIMER_MS: number = 2 ** 31 - 1;

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Blocks the whole thread. */
export function sleepSync(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Waits for `work`, but no longer than `ms`. Resolves to whether it finished in time. */
export async function finishesWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  const late = Promise.withResolvers<boolean>();
  const timer = setTimeout(() => late.resolve(false), ms);
  try {
    return await Promise.race([work.then(() => true), late.promise]);
  } finally {
    clearTimeout(timer);
  }
}

const HEAD_START_TURNS = 20;

/**
 * Lets work that is under way get as far as its next wait for a process or the kernel, so that something else can be
 * done during that wait. It passes promise turns only: after a timer, the wait might be over and the work far ahead.
 */
export async function giveHeadStart(): Promise<void> {
  for (let turn = 0; turn < HEAD_START_TURNS; turn++) await undefined;
}

const TURNS = 20;

/**
 * Lets work that is under way get as far as starting its next process, so that a write can be done while that runs.
 * It passes promise turns only. After a timer, the process might have ended and the work gone on before the write.
 */
export async function giveHeadStart(): Promise<void> {
  for (let turn = 0; turn < TURNS; turn++) await undefined;
}

import { realDisk, useDisk } from "../../src/shared/storage/disk.ts";

/** Runs `work` on a disk that is full at its `failing`-th step, and with `forGood` at every later one, as in a crash. */
export function withFailingStep(failing: number, work: () => unknown, { forGood = false } = {}) {
  const steps = [];
  const guard = (target) =>
    Object.fromEntries(
      Object.entries(target).map(([name, operation]) => [name, (...args) => {
        if (name === "close") return operation();
        const at = steps.push(name) - 1;
        if (at === failing || (forGood && at > failing)) throw Object.assign(new Error("full"), { code: "ENOSPC" });
        const file = operation(...args);
        return file && guard(file);
      }]),
    );
  useDisk(guard(realDisk));
  try {
    work();
    return { steps };
  } catch (error) {
    return { steps, error };
  } finally {
    useDisk(realDisk);
  }
}

// Files that setup writes whole: the skill, and OpenCode's plugin.
import { dirname, join } from "node:path";
import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import type { Config } from "../clients/client.ts";
import type { Change, Step } from "./step.ts";
import { removeWithEmptyFolders } from "./user_files.ts";

/** With `wanted` undefined, the file is removed. */
export function wholeFileStep({ folder }: Config, subject: string, file: string, wanted: string | undefined): Step {
  /** Holds the hash of the text that setup wrote, which tells the file of an older release from an edited one. */
  const stamp = join(dirname(file), ".throughline-setup");

  async function plan(): Promise<Change | undefined> {
    const [text, hashes] = [readTextFile(file), readTextFile(stamp)];
    if (text !== undefined && text === wanted) return { action: "none" };
    if (text !== undefined && !hashes?.includes(await sha256(text))) {
      const advice = wanted === undefined ? "" : " To replace it, delete it first.";
      return { action: "keep", detail: `It is yours, or you have edited it.${advice}` };
    }
    if (wanted === undefined) {
      return hashes === undefined
        ? undefined
        : { action: "remove", apply: () => removeWithEmptyFolders([file, stamp], folder) };
    }
    // With the old hash too, or a crash between the two writes would make the old text look edited.
    const known = await Promise.all([wanted, ...text === undefined ? [] : [text]].map((version) => sha256(version)));
    const apply = (): void => {
      writeAtomically(stamp, `${known.join("\n")}\n`);
      writeAtomically(file, wanted);
    };
    return { action: text === undefined ? "add" : "update", apply };
  }

  return { subject, file, plan };
}

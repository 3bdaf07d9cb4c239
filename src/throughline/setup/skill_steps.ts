import { dirname, join } from "node:path";
import { SKILL_TEXT, skillPath } from "../../manifestation/mod.ts";
import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { removeDurably } from "../../shared/storage/folders.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import type { Step } from "./step.ts";
import { removeEmptyFolders } from "./user_files.ts";

export const SKILL_SUBJECT = "manifestation skill";

interface InstalledSkill {
  file: string;
  /** Holds the hash of the text that setup wrote, which tells a skill of an older release from an edited one. */
  stamp: string;
  text: string | undefined;
  isOwn: boolean;
}

export function skillFolder(skillsFolder: string): string {
  return dirname(skillPath(skillsFolder));
}

export async function addSkill(skillsFolder: string): Promise<Step> {
  const { file, stamp, text, isOwn } = await installedSkill(skillsFolder);
  const step = { subject: SKILL_SUBJECT, file };
  if (text === SKILL_TEXT) return { ...step, action: "none" };
  if (text !== undefined && !isOwn) {
    return { ...step, action: "keep", detail: "It is yours, or you have edited it. To replace it, delete it first." };
  }
  async function apply(): Promise<void> {
    // With the old hash too, or a crash between the two writes would make the old text look edited.
    const hashes = await Promise.all([SKILL_TEXT, ...text === undefined ? [] : [text]].map((known) => sha256(known)));
    writeAtomically(stamp, `${hashes.join("\n")}\n`);
    writeAtomically(file, SKILL_TEXT);
  }
  return { ...step, action: text === undefined ? "add" : "update", apply };
}

export async function removeSkill(skillsFolder: string): Promise<Step[]> {
  const { file, stamp, text, isOwn } = await installedSkill(skillsFolder);
  const step = { subject: SKILL_SUBJECT, file };
  if (text !== undefined && !isOwn) return [{ ...step, action: "keep", detail: "It is yours, or you have edited it." }];
  if (readTextFile(stamp) === undefined) return [];
  function apply(): void {
    for (const path of [file, stamp]) removeDurably(path);
    removeEmptyFolders(dirname(file), dirname(skillsFolder));
  }
  return [{ ...step, action: "remove", apply }];
}

async function installedSkill(skillsFolder: string): Promise<InstalledSkill> {
  const file = skillPath(skillsFolder);
  const stamp = join(skillFolder(skillsFolder), ".throughline-setup");
  const text = readTextFile(file);
  const hashes = readTextFile(stamp)?.split(/\s+/) ?? [];
  return { file, stamp, text, isOwn: text !== undefined && hashes.includes(await sha256(text)) };
}

import { dirname, join } from "node:path";
import { SKILL_TEXT, skillPath } from "../../manifestation/mod.ts";
import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { removeIfPresent } from "../../shared/storage/folders.ts";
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
    writeAtomically(stamp, `${await sha256(SKILL_TEXT)}\n`);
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
    for (const path of [file, stamp]) removeIfPresent(path);
    removeEmptyFolders(dirname(file), dirname(skillsFolder));
  }
  return [{ ...step, action: "remove", apply }];
}

async function installedSkill(skillsFolder: string): Promise<InstalledSkill> {
  const file = skillPath(skillsFolder);
  const stamp = join(skillFolder(skillsFolder), ".throughline-setup");
  const text = readTextFile(file);
  return { file, stamp, text, isOwn: text !== undefined && readTextFile(stamp)?.trim() === await sha256(text) };
}

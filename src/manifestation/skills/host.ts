// What tells the user's own agent how to lead the flow: the MCP prompt and the auto-trigger skill.
import { basename, join, resolve } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import type { Prompt } from "../../shared/mcp/server_definition.ts";
import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import lead from "./lead.md" with { type: "text" };

export const SKILL_TEXT: string = `---
name: manifestation
description: Design first, then build test-first with every test verified by the manifestation MCP server. Use when the user asks to build something, to implement something, to add a feature, or for a fix that a test should prove. Not for questions.
argument-hint: <what to build>
---

The brief: $ARGUMENTS

If that is empty, the brief is what the user last asked for.

${lead}`;

/** The hashes of `SKILL_TEXT` in earlier releases. Add the last release's when the text changes. */
const RELEASED_SKILLS = ["64e9e520dbec90155c347d42712063c87028522635edc608ee2603911daa4def"];

/** Whether an installed skill is one that a release of ours wrote, and that nobody has edited. */
async function isOwnSkill(text: string): Promise<boolean> {
  return text.trim() === SKILL_TEXT.trim() || RELEASED_SKILLS.includes(await sha256(text.trim()));
}

/** `folder` is a folder of skills, such as `.claude/skills`, or this skill's own. */
export function skillPath(folder: string): string {
  const absolute = resolve(folder);
  return join(absolute, basename(absolute) === "manifestation" ? "" : "manifestation", "SKILL.md");
}

/** Gives the file that was written. @throws {ToolError} `FILE_EXISTS` for the user's own file, unless forced. */
export async function installSkill(folder: string, force: boolean): Promise<string> {
  const path = skillPath(folder);
  const present = readTextFile(path);
  if (present?.trim() && !force && !await isOwnSkill(present)) {
    const message = `${path} is yours, or you have edited it. To replace it, add --force.`;
    throw new ToolError("state_conflict", "FILE_EXISTS", message, { path });
  }
  writeAtomically(path, SKILL_TEXT);
  return path;
}

export const hostPrompt: Prompt = {
  name: "manifestation",
  description: "Design first, then build it test-first",
  arguments: [{ name: "brief", description: "What to build", required: false }],
  text: ({ brief = "" }) => `${opening(brief.trim())}\n\n${lead}`,
};

function opening(brief: string): string {
  if (/\s/.test(brief)) return `The user's brief:\n\n${brief}`;
  const arrived = brief
    ? `The brief arrived as the single word "${brief}": some clients pass only the first word.`
    : "No brief arrived.";
  return `${arrived} Take the whole brief from the user's message. If it is not there, ask them what to build.`;
}

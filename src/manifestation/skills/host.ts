// What tells the user's own agent how to lead the flow: the MCP prompt and the auto-trigger skill.
import { basename, join, resolve } from "node:path";
import type { Prompt } from "../../shared/mcp/server_definition.ts";
import lead from "./lead.md" with { type: "text" };

export const SKILL_TEXT: string = `---
name: manifestation
description: Design first, then build test-first with every test verified by the manifestation MCP server. Use when the user asks to build something, to implement something, or to add a feature. Not for questions or one-line fixes.
argument-hint: <what to build>
---

The brief: $ARGUMENTS

If that is empty, the brief is what the user last asked for.

${lead}`;

/** `folder` is a folder of skills, such as `.claude/skills`, or this skill's own. */
export function skillPath(folder: string): string {
  const absolute = resolve(folder);
  return join(absolute, basename(absolute) === "manifestation" ? "" : "manifestation", "SKILL.md");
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

// The skills, embedded. They are MCP resources, and the subagents' prompts hold them too.
import type { Resource } from "../../shared/mcp/server_definition.ts";
import debugging from "./debugging.md" with { type: "text" };
import implementing from "./implementing.md" with { type: "text" };
import interviewing from "./interviewing.md" with { type: "text" };
import planning from "./planning.md" with { type: "text" };
import reviewing from "./reviewing.md" with { type: "text" };
import specWriting from "./spec-writing.md" with { type: "text" };
import tdd from "./tdd.md" with { type: "text" };

export const SKILLS = {
  "interviewing": { description: "Ask only what would change the design", text: interviewing },
  "spec-writing": { description: "Write testable sections that can be signed off one by one", text: specWriting },
  "planning": { description: "Cut a spec into small test-first tasks", text: planning },
  "tdd": { description: "Write tests that fail first and prove something", text: tdd },
  "implementing": { description: "Pass the tests with the simplest honest code", text: implementing },
  "reviewing": { description: "Find what passing tests cannot show", text: reviewing },
  "debugging": { description: "Find the cause before changing anything", text: debugging },
} as const;

export type SkillName = keyof typeof SKILLS;

export function skillResources(): Resource[] {
  const mimeType = "text/markdown";
  const each = Object.entries(SKILLS).map(([name, skill]) => ({ uri: `skill://${name}`, name, mimeType, ...skill }));
  const text = each.map((skill) => `<!-- ${skill.uri} -->\n${skill.text}`).join("\n");
  return [{ uri: "skills://all", name: "all", description: "Every skill in one page", mimeType, text }, ...each];
}

// The user goes on working while an agent thinks. Neither their edits nor the agent's result may be lost.
import { join } from "node:path";
import { Git } from "../../shared/process/git.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { type Page, type Project, projectPath, saveProject } from "../project/project.ts";
import type { Variables } from "../settings.ts";

/** A text with the changes from `base` to both `edited` and `result`. Where they overlap, it has the lines of both. */
export async function mergeTexts(env: Variables, texts: Record<"edited" | "base" | "result", string>): Promise<string> {
  const folder = await Deno.makeTempDir({ prefix: "manifestation-" });
  try {
    for (const [name, text] of Object.entries(texts)) Deno.writeTextFileSync(join(folder, name), `${text.trimEnd()}\n`);
    return `${await new Git(folder, env).run(["merge-file", "--stdout", "--union", "edited", "base", "result"])}\n`;
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

/** As `saveProject`, and writes the spec again if `git clean` or a switch of branch has taken it away meanwhile. */
export function saveDesign(project: Project, pages: Partial<Record<Page, string>>): void {
  const isLost = project.spec !== "" && !statIfPresent(projectPath(project, "spec.md"));
  saveProject(project, { ...isLost && { "spec.md": project.spec }, ...pages });
}

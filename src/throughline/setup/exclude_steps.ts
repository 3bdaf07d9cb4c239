// What the local scope puts into a checkout is for one person, so git is told not to show it.
import { join } from "node:path";
import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { removeDurably } from "../../shared/storage/folders.ts";
import { leadsInside, portablePath, realLocation } from "../../shared/storage/paths.ts";
import { commonGitFolder, findRepositoryRoot } from "../../shared/storage/repository.ts";
import type { Change, Step } from "./step.ts";
import { readExactly } from "./user_files.ts";

/** Hides `path` from git in this clone alone, or shows it again. There is no step outside a repository. */
export function excludeStep(path: string, { hidden }: { hidden: boolean }): Step | undefined {
  const repository = findRepositoryRoot(path);
  if (repository === undefined || !leadsInside(repository, path)) return undefined;
  const file = join(commonGitFolder(repository), "info", "exclude");
  // Git does not follow links, so the rule names the place where the file really is.
  const pattern = `/${portablePath(realLocation(repository), realLocation(path)).replace(/[\\*?[]/g, "\\$&")}`;
  const lines = `# Added by throughline setup\n${pattern}\n`;

  function plan(): Change | undefined {
    const text = readExactly(file) ?? "";
    if (text.includes(lines) === hidden) return hidden ? { action: "none" } : undefined;
    // At the top, where it needs no line ending after the user's last line, and the user's own rules overrule it.
    const edited = hidden ? text.replace(/^\ufeff?/, (mark) => mark + lines) : text.replace(lines, "");
    return {
      action: hidden ? "add" : "remove",
      apply: () => edited ? writeAtomically(file, edited) : removeDurably(file),
    };
  }

  return { subject: `git exclude rule ${pattern}`, file, plan };
}

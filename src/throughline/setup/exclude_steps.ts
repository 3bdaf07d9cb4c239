// What the local scope puts into a checkout is for one person. Untracked, it would also stop manifestation's runs.
import { join } from "node:path";
import { portablePath } from "../../shared/storage/paths.ts";
import { commonGitFolder, findRepositoryRoot } from "../../shared/storage/repository.ts";
import { planOrFail, type Step } from "./step.ts";
import { readExactly, writeOrRemove } from "./user_files.ts";

/** The private ignore rules of the repository around `path`, if there is one. */
export function excludeFile(path: string): string | undefined {
  const repository = findRepositoryRoot(path);
  return repository && join(commonGitFolder(repository), "info", "exclude");
}

/** Hides `path` from git in this clone alone, or shows it again. */
export async function excludeSteps(path: string, hidden: boolean): Promise<Step[]> {
  const repository = findRepositoryRoot(path);
  const file = excludeFile(path);
  if (repository === undefined || file === undefined) return [];
  const pattern = `/${portablePath(repository, path).replace(/[\\*?[]/g, "\\$&")}`;
  const lines = `# Added by throughline setup\n${pattern}\n`;
  const subject = `git exclude rule ${pattern}`;
  return await planOrFail(subject, file, () => {
    const text = readExactly(file) ?? "";
    if (text.includes(lines) === hidden) return hidden ? [{ action: "none", subject, file }] : [];
    // At the top, where it needs no line ending after the user's last line, and the user's own rules overrule it.
    const edited = hidden ? text.replace(/^\ufeff?/, (mark) => mark + lines) : text.replace(lines, "");
    return [{
      action: hidden ? "add" : "remove",
      subject,
      file,
      apply: () => writeOrRemove(file, edited || undefined),
    }];
  });
}

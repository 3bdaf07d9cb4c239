// A client starts its servers where it was launched, so a launch from a subfolder can begin a second state there.
import { basename, dirname, join } from "node:path";
import { locateDecisions } from "../../decision_state/mod.ts";
import { locate } from "../../gdd_state/mod.ts";
import { PROJECTS_FOLDER } from "../../manifestation/mod.ts";
import { isCheckout } from "../../shared/storage/repository.ts";
import { entriesIn, isFolder } from "../../shared/try_fs.ts";
import { isPackage, repositoryOf } from "../project.ts";
import { type Finding, orOk, problem, warning } from "./finding.ts";

/** Nearest first, so a huge tree loses only its depths. */
const MAX_FOLDERS = 20_000;

export function checkStrayFolders(root: string): Finding[] {
  const proper = new Map([
    [".design", dirname(locate(root, Deno.env.toObject()).state)],
    [".claude-state", locateDecisions(root).folder],
    [PROJECTS_FOLDER, join(repositoryOf(root), PROJECTS_FOLDER)],
  ]);
  const findings = stateFoldersBelow(root, [...proper.keys()]).flatMap((stray) => {
    const main = proper.get(basename(stray));
    if (main === undefined || main === stray) return [];
    const remedy = `Move what you need from it to ${main}, delete it, and launch the agent in ${root}.`;
    if (isFolder(main)) return [problem("folders", `${stray} is a second state folder, beside ${main}.`, remedy)];
    return [warning("folders", `${stray} is in a subfolder, so an agent launched in ${root} does not see it.`, remedy)];
  });
  return orOk("folders", findings, "No subfolder has a stray state folder.");
}

function stateFoldersBelow(root: string, names: readonly string[]): string[] {
  const found: string[] = [];
  const queue = new Set([root]);
  for (const folder of queue) {
    // Another repository has its own state, and so may a monorepo's package.
    if (folder !== root && (isCheckout(folder) || isPackage(folder))) continue;
    for (const { name } of entriesIn(folder).filter(({ isDirectory }) => isDirectory)) {
      const path = join(folder, name);
      if (names.includes(name) && folder !== root && holdsState(path)) found.push(path);
      if (!name.startsWith(".") && name !== "node_modules" && queue.size < MAX_FOLDERS) queue.add(path);
    }
  }
  return found.sort();
}

/** Other tools use the name `.design` too. */
function holdsState(folder: string): boolean {
  return basename(folder) !== ".design" || entriesIn(folder).some(({ name }) => name === "STATE.md");
}

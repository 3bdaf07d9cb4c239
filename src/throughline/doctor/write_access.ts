import { dirname, join } from "node:path";
import { locateDecisions } from "../../decision_state/mod.ts";
import { locate } from "../../gdd_state/mod.ts";
import { homeFolder, PROJECTS_FOLDER } from "../../manifestation/mod.ts";
import { entriesIn, isFolder, isPresent } from "../../shared/try_fs.ts";
import { hasPosixShell } from "../../shared/platform.ts";
import { runCommand } from "../../shared/process/run_command.ts";
import { shellLine } from "../../shared/process/shell_words.ts";
import { createFile, discard } from "../../shared/storage/atomic_write.ts";
import { ancestors, isWithin } from "../../shared/storage/paths.ts";
import { repositoryOf } from "../project.ts";
import { type Finding, orOk, problem } from "./finding.ts";

const LIST_UNWRITABLE = 'for folder; do test -w "$folder" || printf "%s\\0" "$folder"; done';

export async function checkWriteAccess(root: string): Promise<Finding[]> {
  const env = Deno.env.toObject();
  const { state, events } = locate(root, env);
  const stores = [locateDecisions(root).folder, join(repositoryOf(root), PROJECTS_FOLDER), homeFolder(env)];
  const wanted = [dirname(state), dirname(events), ...stores, ...stores.flatMap(foldersIn)];
  // A folder that is not there yet will be made in the nearest one that is.
  const nearest = [...new Set(wanted.flatMap((folder) => ancestors(folder).find(isPresent) ?? []))];
  const inTheWay = nearest.filter((path) => !isFolder(path)).map((path) =>
    problem("access", `${path} is not a folder, so state cannot be saved in it.`, "Move it away, or repair the link.")
  );
  const refusing = await unwritable(nearest.filter(isFolder));
  const topmost = refusing.filter((folder) => !refusing.some((other) => other !== folder && isWithin(other, folder)));
  const readOnly = topmost.map((folder) => {
    const command = hasPosixShell() ? ` (${shellLine(["chmod", "-R", "u+w", folder])})` : "";
    const remedy = `Make it writable for this user${command}, and check its owner and how it is mounted.`;
    return problem("access", `${folder} is read-only, so state cannot be saved in it.`, remedy);
  });
  return orOk("access", [...inTheWay, ...readOnly], "Every state folder is writable.");
}

function foldersIn(folder: string): string[] {
  return entriesIn(folder).filter(({ isDirectory }) => isDirectory).map(({ name }) => join(folder, name));
}

async function unwritable(folders: string[]): Promise<string[]> {
  if (!hasPosixShell()) return folders.filter(refusesNewFile);
  // The shell asks the kernel, which knows of owners, access lists and read-only mounts, and nothing is written.
  const refused = (await runCommand("/bin/sh", ["-c", LIST_UNWRITABLE, "sh", ...folders])).stdout.split("\0");
  // The superuser passes that test, but the agent may not be run by the superuser.
  return folders.filter((folder) => refused.includes(folder) || ((Deno.statSync(folder).mode ?? 0) & 0o222) === 0);
}

function refusesNewFile(folder: string): boolean {
  const probe = join(folder, `${crypto.randomUUID()}.tmp`);
  try {
    createFile(probe, "", { sync: false });
    return false;
  } catch {
    return true;
  } finally {
    discard(probe);
  }
}

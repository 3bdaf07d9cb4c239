import { dirname, join } from "node:path";
import { listFolder } from "../../src/shared/storage/files.ts";
import { readJsonFile } from "../../src/shared/storage/json_file.ts";
import { ancestors, isWithin } from "../../src/shared/storage/paths.ts";
import { readTextFile } from "../../src/shared/storage/text_file.ts";
import { compareText } from "../../src/shared/values.ts";
import { bundledFiles } from "../lib/bundle.ts";
import { ROOT } from "../lib/project.ts";

export interface Library {
  name: string;
  version: string;
  /** An SPDX expression. */
  license: string;
  /** Its licence and notice files, as published. */
  notices: string;
}

/** The npm packages that an executable holds code from, as the bundler reports them. */
export async function bundledLibraries(executable: string, scratch: string): Promise<Library[]> {
  const outside = (await bundledFiles(executable, scratch)).filter((path) => !isWithin(join(ROOT, "src"), path));
  return distinct([...new Set(outside.map((path) => dirname(path)))].map(libraryAround));
}

/** Each library once, in order of name. */
export function distinct(libraries: readonly Library[]): Library[] {
  const byId = new Map(libraries.map((library) => [`${library.name}@${library.version}`, library]));
  return [...byId].sort(([left], [right]) => compareText(left, right)).map(([, library]) => library);
}

/** @throws if the licence cannot be found: a release must not go out without it. */
export function libraryAround(start: string): Library {
  for (const folder of ancestors(start)) {
    // A package's subfolders may have manifests too, which only set a module type or an entry point.
    const { name, version, license } = readJsonFile(join(folder, "package.json")) ?? {};
    if (typeof name !== "string" || typeof version !== "string") continue;
    const files = listFolder(folder).filter((entry) =>
      entry.isFile && /^(licen[cs]e|copying|notice)/i.test(entry.name)
    );
    if (typeof license !== "string" || files.length === 0) continue;
    const notices = files.map((file) => file.name).sort().map((file) => readTextFile(join(folder, file))?.trim());
    return { name, version, license, notices: notices.join("\n\n") };
  }
  throw new Error(`Code from ${start} is bundled, but no package around it has a licence.`);
}

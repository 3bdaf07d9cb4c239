import { dirname, resolve } from "node:path";
import { statIfPresent } from "../../shared/storage/files.ts";
import { leadsInside } from "../../shared/storage/paths.ts";
import { textOf } from "../model/stored_values.ts";
import type { View } from "../store/view.ts";
import { findFiles, readAdrFile, sourcePathOf } from "./adr_files.ts";

/** The records in the project's imported folders that no decision came from, as paths from the project root. */
export async function unimportedFiles(view: View): Promise<string[]> {
  const { catalog, location: { root } } = view;
  const imported = new Map(
    catalog.ofType("decision").flatMap((entry) => entry.sourcePath ? [[entry.sourcePath, entry]] : []),
  );
  // The records of one folder were imported together, so only one of them is read.
  const samples = new Map([...imported].map(([path, entry]) => [dirname(path), entry]));
  const folders = [...samples].flatMap(([parent, entry]) => {
    const { source_folder, source_sha256 } = view.contentOf(entry);
    // Release 0.1.0 stored neither.
    return textOf(source_folder) ?? (source_sha256 ? [] : parent);
  });
  const unimported = new Set<string>();
  for (const folder of new Set(folders)) {
    if (!leadsInside(root, folder) || !statIfPresent(resolve(root, folder))) continue;
    for (const found of findFiles(resolve(root, folder))) {
      const path = sourcePathOf(root, found.path);
      const file = imported.has(path) ? "it is imported" : await readAdrFile(found);
      if (typeof file !== "string" && !file.exported) unimported.add(path);
    }
  }
  return [...unimported];
}

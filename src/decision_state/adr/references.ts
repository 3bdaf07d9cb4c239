// Finds the records that a link or a number in another record's text refers to.
import { basename, dirname, resolve } from "node:path";
import { attempt } from "../../shared/try_fs.ts";
import type { View } from "../store/view.ts";
import { type AdrFile, sourcePathOf } from "./adr_files.ts";
import type { Reference } from "./supersedes.ts";

/** A file of one import, with the id of its decision. */
export type Source = AdrFile & { id: string; sourcePath: string };

/** The ids that a reference may mean. Numbers repeat, so the nearest and then the one that refers back is preferred. */
export function referredTo(view: View, reference: Reference, from: Source, all: readonly Source[]): string[] {
  const target = "link" in reference ? resolve(dirname(from.path), linkedFile(reference.link)) : undefined;
  const preferences: ((source: Source) => boolean)[] = [
    ({ path }) => path === target,
    ({ path }) => dirname(path) === dirname(from.path),
    ({ adr: { claims } }) => [...claims.supersedes, ...claims.supersededBy].some((back) => mayMean(back, from)),
  ];
  const named = all.filter((source) => source !== from && mayMean(reference, source));
  const best = preferences.reduce((sources, test) => sources.some(test) ? sources.filter(test) : sources, named);
  if (best.length > 0 || target === undefined) return best.map(({ id }) => id);
  const importedEarlier = sourcePathOf(view.location.root, target);
  return view.catalog.ofType("decision").filter(({ sourcePath }) => sourcePath === importedEarlier).map(({ id }) => id);
}

function mayMean(reference: Reference, { path, adr }: Source): boolean {
  if ("number" in reference) return adr.number === reference.number;
  return basename(linkedFile(reference.link)).toLowerCase() === basename(path).toLowerCase();
}

function linkedFile(link: string): string {
  const file = link.replace(/(?<=\.\w+)#.*$/, "").replaceAll("\\", "/");
  return attempt(() => decodeURIComponent(file)) ?? file;
}

// Tells a dependency that cannot be had from a module that the change is to supply.
import { isDependencyManifest, type Store } from "../workspace/mod.ts";
import { lineWith } from "./diagnosis.ts";

/** What Go and cargo say of a dependency. They word a missing module of the project's own differently. */
const NOT_FETCHED = new RegExp(
  [
    'missing go\\.sum entry|module lookup disabled|^go: .*(dial tcp|requires go|updates to go\\.mod needed)|@v\\S+: Get "',
    "^error: (no matching package named|failed to (download|get|select a version|load source))",
  ].join("|"),
  "m",
);

const NPM_PACKAGE = /(?:Cannot find (?:module|package)|Failed to resolve import) ['"]((?:@[\w.-]+\/)?\w[\w.-]*)['"/]/g;
const PYTHON_MODULE = /No module named '(\w+)'/g;

/** The packages that an output says are missing. */
export function missingPackages(output: string): string[] {
  return [
    ...new Set([NPM_PACKAGE, PYTHON_MODULE].flatMap((form) => [...output.matchAll(form)].map(([, name = ""]) => name))),
  ];
}

/**
 * Says which dependency the output lacks, if any. A name is the project's own where the base or the head has a
 * file, folder or package of that name.
 *
 * @param isUnwritten The source may be incomplete, so a Python module that no manifest asks for counts as part of it.
 */
export async function missingDependency(
  store: Store,
  { base, head }: { base: string; head: string },
  output: string,
  { isUnwritten = false }: { isUnwritten?: boolean } = {},
): Promise<string | undefined> {
  const unfetched = lineWith(output, NOT_FETCHED);
  if (unfetched) return `a dependency cannot be had (${unfetched})`;
  const names = missingPackages(output);
  if (names.length === 0) return undefined;
  const [old, paths] = await Promise.all([store.files(base), store.files(head)]);
  const own = new Set([...old, ...paths].flatMap((path) => path.split("/").map((part) => part.replace(/\.\w+$/, ""))));
  const manifests = paths.filter((path) => isDependencyManifest(path) && !/lock|\.sum$/.test(path));
  let declared = "";
  for (const path of manifests) declared += await store.read(head, path);

  const missing = names.find((name) => {
    if (own.has(name) || (name.startsWith("@") && own.has(name.slice(1, name.indexOf("/"))))) return false;
    const word = name.replace(/[._-]/g, "[._-]");
    if (new RegExp(`\\bname"? *[:=] *["']${word}["']`, "i").test(declared)) return false;
    const isPython = output.includes(`No module named '${name}'`);
    return !isUnwritten || !isPython || new RegExp(`(^|["'])${word}(["'<>=~![ ;]|$)`, "im").test(declared);
  });
  return missing && `the dependency ${missing} is not installed. Install it, or give a setup command that does`;
}

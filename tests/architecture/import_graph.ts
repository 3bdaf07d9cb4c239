// The imports between the files of src/, as Deno resolves them: static, dynamic and type-only.
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { listFolder } from "../../src/shared/storage/files.ts";
import { isWithin, portablePath } from "../../src/shared/storage/paths.ts";
import { ROOT, runOrThrow, withTemporaryFolder } from "../support/build.ts";

/** Both are relative to src/. */
export type Import = [from: string, to: string];

/** The folders and files directly in an executable's folder, lowest first. Each may import its layer and those below. */
export type Layers = string[][];

const SOURCE = join(ROOT, "src");

function filesUnder(folder: string): string[] {
  return listFolder(folder).flatMap(({ name, isDirectory }) =>
    isDirectory ? filesUnder(join(folder, name)) : /\.tsx?$/.test(name) ? [join(folder, name)] : []
  );
}

export function readImports(): Promise<Import[]> {
  return withTemporaryFolder(async (folder) => {
    const entry = join(folder, "everything.ts");
    await Deno.writeTextFile(entry, filesUnder(SOURCE).map((path) => `import "${pathToFileURL(path)}";\n`).join(""));
    const args = ["info", "--json", "--config", join(ROOT, "deno.json"), entry];
    const { modules } = JSON.parse(await runOrThrow(Deno.execPath(), args));
    const pathOf = (url?: string) => url?.startsWith("file:") ? fileURLToPath(url) : undefined;
    return modules.flatMap(({ specifier, dependencies = [] }) =>
      dependencies.flatMap(({ code, type }) => {
        const [from, to] = [pathOf(specifier), pathOf((code ?? type).specifier)];
        const isOurs = [from, to].every((path) => path && isWithin(SOURCE, path));
        return isOurs ? [[portablePath(SOURCE, from), portablePath(SOURCE, to)]] : [];
      })
    );
  });
}

/** Cycles between files, and between folders that lie side by side. */
export function cyclesIn(imports: Import[]): string[] {
  const betweenFolders = imports.flatMap((pair): Import[] => {
    const [from, to] = pair.map((path) => path.split("/"));
    const depth = from.findIndex((name, at) => name !== to[at]) + 1;
    if (depth === from.length || depth === to.length) return [];
    return [[`${from.slice(0, depth).join("/")}/`, `${to.slice(0, depth).join("/")}/`]];
  });
  const targets = Map.groupBy([...imports, ...betweenFolders], ([from]) => from);
  const visited = new Set<string>();
  const cycles = new Set<string>();
  function visit(node: string, path: string[]) {
    if (path.includes(node)) cycles.add([...path.slice(path.indexOf(node)), node].join(" -> "));
    if (visited.has(node)) return;
    visited.add(node);
    for (const [, next] of targets.get(node) ?? []) visit(next, [...path, node]);
  }
  for (const node of targets.keys()) visit(node, []);
  return [...cycles];
}

/** The imports inside `folder` that point upwards, and the entries that `layers` does not place. */
export function layerFaults(imports: Import[], folder: string, layers: Layers): string[] {
  const faults = imports.filter((pair) => pair.every((path) => path.startsWith(`${folder}/`))).flatMap((pair) => {
    const entries = pair.map((path) => path.split("/")[1]);
    const [from, to] = entries.map((entry) => layers.findIndex((layer) => layer.includes(entry)));
    if (from === -1 || to === -1) return `${folder}/${entries[from === -1 ? 0 : 1]} is in no layer`;
    return from < to ? `${pair[0]} imports ${pair[1]}, which is in a higher layer` : [];
  });
  return [...new Set(faults)];
}

/** Anyone may import src/shared, which imports nobody. An executable reaches another only through its entry points. */
export function boundaryFaults(imports: Import[]): string[] {
  return imports.filter(([from, to]) => {
    const [own, other] = [from, to].map((path) => path.split("/")[0]);
    if (own === other || other === "shared") return false;
    return own === "shared" || !/^\w+\/(mod|program|locate)\.ts$/.test(to);
  }).map((pair) => pair.join(" imports "));
}

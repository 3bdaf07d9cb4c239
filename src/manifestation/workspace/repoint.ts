// Installers write the checkout's path into the files that they make. In a copy, it must become the workspace's.
import { basename, dirname, join, posix, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { withForwardSlashes } from "../../shared/platform.ts";
import { ancestors, isWithin, realLocation } from "../../shared/storage/paths.ts";
import { writeFile } from "./files.ts";

/** Two absolute folders. */
export interface Move {
  from: string;
  to: string;
}

/** The files by which an editable Python install finds the project's source. */
export const EDITABLE_POINTER: RegExp = /\.(pth|egg-link)$|^_+editable.*\.py$/;

const INSTALL_RECORD = /^(direct_url\.json|pyvenv\.cfg|\.modules\.yaml|\.pnpm-workspace-state.*\.json)$/;
const SCRIPT_FOLDERS = ["bin", ".bin", "Scripts"];
const LARGEST_SCRIPT_BYTES = 256 * 1024;

/** Where the first move that covers `path` takes it. */
export function moved(path: string, moves: readonly Move[]): string | undefined {
  const move = moves.find(({ from }) => isWithin(from, path));
  return move && join(move.to, relative(move.from, path));
}

/** Replaces whole paths only: a move from `/code/app` leaves `/code/app-2` alone. */
export function repointText(text: string, moves: readonly Move[]): string {
  const asUrl = (path: string): string => pathToFileURL(path).href;
  const targets = new Map(moves.flatMap(({ from, to }) => [[asUrl(from), asUrl(to)], [from, to]]));
  const choices = [...targets.keys()].map((path) => path.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  const pattern = new RegExp(`(?<![\\w./-])(${choices})(?![^/\\\\\\s"':;,)\\]])`, "g");
  return text.replace(pattern, (path) => targets.get(path) ?? path);
}

/** Rewrites a copied file if it is of a kind that holds absolute paths. The last move is the checkout's. */
export function repointFile(file: string, moves: readonly Move[]): void {
  const name = basename(file);
  const isMap = /^\.pnp\.(c?js|data\.json)$/.test(name);
  const isPointer = EDITABLE_POINTER.test(name);
  const isScript = SCRIPT_FOLDERS.includes(basename(dirname(file)));
  if (!isMap && !isPointer && !isScript && !INSTALL_RECORD.test(name)) return;
  const { size, mode } = Deno.statSync(file);
  if (!isMap && size > LARGEST_SCRIPT_BYTES) return;
  const text = Deno.readTextFileSync(file);
  if (/[\0\ufffd]/.test(text) && !isMap) return;
  const changed = isMap
    ? repointYarnMap(text, dirname(file), moves)
    : repointText(text, isPointer ? [...moves, ...aliasesIn(text, moves)] : moves);
  if (changed === text) return;
  // Removed first, since it may be read-only.
  Deno.removeSync(file);
  writeFile(file, changed, mode ?? undefined);
}

/** The moves again under the names by which `text` reaches their folders through links, as `/tmp` does on macOS. */
export function aliasesIn(text: string, moves: readonly Move[]): Move[] {
  const paths = [...text.matchAll(/(?:^|["'])(\/[^\n"']+)/gm)].flatMap(([, path = ""]) => [...ancestors(path.trim())]);
  return [...new Set(paths)].flatMap((path) => {
    const real = realLocation(path);
    return moves.filter(({ from }) => from === real && from !== path).map(({ to }) => ({ from: path, to }));
  });
}

/** Yarn's Plug'n'Play map names packages outside the project, as in its global cache, by relative paths. */
function repointYarnMap(text: string, folder: string, moves: readonly Move[]): string {
  const original = moved(folder, moves.map(({ from, to }) => ({ from: to, to: from }))) ?? folder;
  return text.replace(/("packageLocation": ?")([^"]+)"/g, (whole, key: string, location: string) => {
    // In `…/__virtual__/NAME/3/rest`, the number stands for as many `../`.
    const [, base = ".", virtual, depth = "0", rest = location] =
      location.match(/^(.*)\/(__virtual__\/[^/]+)\/(\d+)\/(.*)$/) ?? [];
    const target = resolve(original, base, "../".repeat(Number(depth)), rest);
    if (moved(target, moves) !== undefined) return whole;
    const way = `${withForwardSlashes(relative(resolve(folder, base), target))}/`;
    const up = way.match(/^(\.\.\/)*/)?.[0] ?? "";
    return `${key}${virtual ? `${base}/${posix.join(virtual, String(up.length / 3), way.slice(up.length))}` : way}"`;
  });
}

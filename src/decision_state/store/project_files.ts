import { extname, parse, resolve } from "node:path";
import ignore, { type Ignore } from "ignore";
import { attempt, entriesIn, isPresent } from "../../shared/try_fs.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { leadsInside } from "../../shared/storage/paths.ts";
import { isCheckout } from "../../shared/storage/repository.ts";
import { decodeText, readTextFile } from "../../shared/storage/text_file.ts";
import { sameValue } from "../../shared/values.ts";
import type { FileSnapshot } from "../model/snapshots.ts";
import { containsAll, withPlainLineEnds } from "../rules/excerpts.ts";
import type { StoreLocation } from "./location.ts";

export type ProjectFile =
  | { kind: "file"; sha256: string; bytes: Uint8Array }
  | { kind: "missing" | "folder" | "outside" | "unreadable" };

export type FileStatus = { is: "unchanged" | "changed" | "missing" } | { is: "moved"; to: string };

/** The snapshots that no file matched while the project had these paths. A move changes the paths. */
export type FailedSearches = { paths: string[]; snapshots: Set<string> };

const MAX_FILE_BYTES = 64 << 20;
/** How much one call keeps in memory, and so how much it reads in search of moved files. */
const MAX_CACHED_BYTES = 64 << 20;
/** A larger file is generated or data, and is followed only under its own name. */
const MAX_RENAMED_BYTES = 256 << 10;
/** A search that read less than this is simply repeated, since an edit too can make a file match. */
const CHEAP_SEARCH_BYTES = 2 << 20;
/** A shorter excerpt, such as `x = 1`, does not identify a file. */
const MIN_IDENTIFYING_LENGTH = 10;

/** The project's files as one call sees them. Nothing outside the project root is ever opened. */
export class ProjectFiles {
  readonly #location: StoreLocation;
  readonly #failedSearches: FailedSearches;
  readonly #cache = new Map<string, ProjectFile>();
  readonly #statuses = new Map<string, FileStatus>();
  #bytesRead = 0;
  #paths: string[] | undefined;

  /** Give the same `failedSearches` to each call, so that a deleted file is not searched for again and again. */
  constructor(location: StoreLocation, failedSearches: FailedSearches) {
    this.#location = location;
    this.#failedSearches = failedSearches;
  }

  exists(path: string): boolean {
    return isPresent(resolve(this.#location.root, path));
  }

  async read(path: string): Promise<ProjectFile> {
    const file = this.#cache.get(path) ?? await this.#load(path).catch((): ProjectFile => ({ kind: "unreadable" }));
    if (this.#bytesRead <= MAX_CACHED_BYTES) this.#cache.set(path, file);
    return file;
  }

  /** Whether the file at `path` has the snapshot's content or, if it has any, all its excerpts. */
  async matches(path: string, { sha256, excerpts }: FileSnapshot): Promise<boolean> {
    const file = await this.read(path);
    if (file.kind !== "file") return false;
    return file.sha256 === sha256 || (excerpts !== undefined && containsAll(decodeText(file.bytes), excerpts));
  }

  /** What has become of a file or folder since its snapshot. */
  async statusOf(snapshot: FileSnapshot): Promise<FileStatus> {
    const key = JSON.stringify(snapshot);
    const status = this.#statuses.get(key) ?? await this.#compare(snapshot);
    this.#statuses.set(key, status);
    return status;
  }

  /** Every file but those that .gitignore names, the store's own, and those of nested repositories and worktrees. */
  paths(): string[] {
    return this.#paths ??= [...this.#walk("", [])].sort();
  }

  async #compare(snapshot: FileSnapshot): Promise<FileStatus> {
    if ((await this.read(snapshot.path)).kind !== "missing") {
      return { is: !snapshot.sha256 || await this.matches(snapshot.path, snapshot) ? "unchanged" : "changed" };
    }
    if (!snapshot.sha256) return { is: "missing" };
    const [failed, key] = [this.#failedSearches, JSON.stringify(snapshot)];
    if (!sameValue(failed.paths, this.paths())) failed.snapshots.clear();
    failed.paths = this.paths();
    const to = failed.snapshots.has(key) ? undefined : await this.#findMoved(snapshot);
    if (to) return { is: "moved", to };
    if (this.#bytesRead > CHEAP_SEARCH_BYTES) failed.snapshots.add(key);
    return { is: "missing" };
  }

  /** The one file that fits best, among those that kept the name, extension or folder. If several do, it is unknown. */
  async #findMoved(snapshot: FileSnapshot): Promise<string | undefined> {
    const { dir, name, ext } = parse(snapshot.path);
    const hashOnly = { path: snapshot.path, sha256: snapshot.sha256 };
    const isIdentifying = (snapshot.excerpts ?? []).join("").length >= MIN_IDENTIFYING_LENGTH;
    const sameName = this.paths().filter((path) => parse(path).name === name);
    const sameExtension = this.paths().filter((path) => extname(path) === ext)
      .sort((left, right) => Number(parse(right).dir === dir) - Number(parse(left).dir === dir));
    const sameFolder = this.paths().filter((path) => parse(path).dir === dir);
    const searches: [string[], FileSnapshot][] = [
      [sameName, hashOnly],
      [sameExtension, hashOnly],
      [sameFolder, hashOnly],
      [sameName, snapshot],
      [isIdentifying ? sameExtension : [], snapshot],
    ];
    for (const [candidates, wanted] of searches) {
      const found: string[] = [];
      for (const path of candidates) {
        if (this.#isWorthReading(path, candidates === sameName) && await this.matches(path, wanted)) found.push(path);
      }
      if (found.length > 0) return found.length === 1 ? found[0] : undefined;
    }
    return undefined;
  }

  #isWorthReading(path: string, hasSameName: boolean): boolean {
    if (hasSameName || this.#cache.has(path)) return true;
    const size = (): number => attempt(() => Deno.statSync(resolve(this.#location.root, path)).size) ?? 0;
    return this.#bytesRead <= MAX_CACHED_BYTES && size() <= MAX_RENAMED_BYTES;
  }

  async #load(path: string): Promise<ProjectFile> {
    const { root } = this.#location;
    if (!leadsInside(root, path)) return { kind: "outside" };
    const info = statIfPresent(resolve(root, path));
    if (!info) return { kind: "missing" };
    if (info.isDirectory) return { kind: "folder" };
    // Reading a pipe or a device might never end.
    if (!info.isFile || info.size > MAX_FILE_BYTES) return { kind: "unreadable" };
    const bytes = Deno.readFileSync(resolve(root, path));
    this.#bytesRead += bytes.length;
    return { kind: "file", bytes, sha256: await sha256(withPlainLineEnds(bytes)) };
  }

  /** `folder` is empty or ends with a slash. */
  *#walk(folder: string, outerRules: { folder: string; rules: Ignore }[]): Generator<string> {
    const { root, folder: store } = this.#location;
    const entries = entriesIn(resolve(root, folder));
    if (folder !== "" && entries.some(({ name }) => name === ".git") && isCheckout(resolve(root, folder))) return;
    const patterns = entries.some(({ name, isFile }) => isFile && name === ".gitignore") &&
      attempt(() => readTextFile(resolve(root, folder, ".gitignore")));
    const rules = patterns
      ? [...outerRules, { folder, rules: ignore({ allowRelativePaths: true }).add(patterns) }]
      : outerRules;
    for (const { name, isFile, isDirectory } of entries) {
      const path = folder + name + (isDirectory ? "/" : "");
      if (name === ".git" || rules.some((own) => own.rules.ignores(path.slice(own.folder.length)))) continue;
      if (isFile) yield path;
      else if (isDirectory && name !== "node_modules" && resolve(root, path) !== store) yield* this.#walk(path, rules);
    }
  }
}

import { resolve } from "node:path";
import { statIfPresent } from "../../shared/storage/files.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { leadsInside } from "../../shared/storage/paths.ts";
import { decodeText } from "../../shared/storage/text_file.ts";
import { isObject } from "../../shared/values.ts";
import { textOf, textsOf } from "../model/stored_values.ts";
import { stampOf } from "./record_files.ts";
import { containsAll, withPlainLineEnds } from "../rules/excerpts.ts";

export type StaleSource = { path: string; reason: "missing" | "changed" };

export type Inspection =
  | { found: "file"; sha256: string; hasExcerpts: boolean }
  | { found: "nothing" | "folder" | "unreadable" };

const MAX_FILE_BYTES = 64 << 20;
/** A file this young may change again without its time changing, so what we learn of it is not remembered. */
const SETTLING_MS = 2_000;
const MAX_REMEMBERED = 20_000;

/** The project's files as evidence sees them. Nothing outside the project root is ever opened. */
export class SourceFiles {
  readonly #root: string;
  readonly #remembered = new Map<string, Inspection>();

  constructor(root: string) {
    this.#root = root;
  }

  async inspect(path: string, excerpts: readonly string[] = []): Promise<Inspection> {
    try {
      const info = statIfPresent(resolve(this.#root, path));
      if (!info) return { found: "nothing" };
      const key = [path, stampOf(info), ...excerpts].join("\0");
      const inspection = this.#remembered.get(key) ?? await this.#read(path, info, excerpts);
      if (this.#remembered.size >= MAX_REMEMBERED) this.#remembered.clear();
      if (Date.now() - (info.mtime?.getTime() ?? Infinity) > SETTLING_MS) this.#remembered.set(key, inspection);
      return inspection;
    } catch {
      return { found: "unreadable" };
    }
  }

  /** Whether a stored source has gone or changed since it was hashed. */
  async staleness(source: unknown): Promise<StaleSource | undefined> {
    if (!isObject(source)) return undefined;
    const path = textOf(source.path);
    const wasFolder = source.source_type === "directory";
    if (!path || (!source.sha256 && !wasFolder)) return undefined;
    const excerpts = textsOf([source.excerpt, source.other_excerpts].flat());
    const now = await this.inspect(path, excerpts);
    if (now.found === "nothing") return { path, reason: "missing" };
    if (wasFolder) return undefined;
    const holds = now.found === "file" && (now.sha256 === source.sha256 || (excerpts.length > 0 && now.hasExcerpts));
    return holds ? undefined : { path, reason: "changed" };
  }

  async #read(path: string, info: Deno.FileInfo, excerpts: readonly string[]): Promise<Inspection> {
    if (!leadsInside(this.#root, path)) return { found: "unreadable" };
    if (info.isDirectory) return { found: "folder" };
    // Reading a pipe or a device might never end.
    if (!info.isFile || info.size > MAX_FILE_BYTES) return { found: "unreadable" };
    const bytes = Deno.readFileSync(resolve(this.#root, path));
    const hasExcerpts = excerpts.length === 0 || containsAll(decodeText(bytes), excerpts);
    return { found: "file", sha256: await sha256(withPlainLineEnds(bytes)), hasExcerpts };
  }
}

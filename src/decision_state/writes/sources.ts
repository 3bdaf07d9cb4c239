import { fileURLToPath } from "node:url";
import { attempt, isPresent } from "../../shared/try_fs.ts";
import { decodeText } from "../../shared/storage/text_file.ts";
import { containsAll } from "../rules/excerpts.ts";
import { projectPath } from "../store/project_paths.ts";
import type { View } from "../store/view.ts";

export interface SourceInput {
  source_id?: string;
  source_type?: string;
  title?: string;
  path?: string;
  uri?: string;
  excerpt?: string;
  verification_status?: string;
}

export type Source = {
  source_id: string;
  source_type: string;
  title: string;
  path?: string;
  uri?: string;
  /** The part of the file meant, where the path came with one, such as `:12-30`. */
  lines?: string;
  excerpt?: string;
  /** Those of duplicates that were merged into this source. */
  other_excerpts?: string[];
  verification_status: string;
  sha256?: string;
};

export interface CheckedSources {
  sources: Source[];
  /** Each way in which a finding may name a source, with that source's id. */
  names: Map<string, string>;
  /** Why some sources could not be verified. */
  problems: string[];
}

const UNVERIFIED = "unverified";
const URL_START = /^[a-z][a-z0-9+.-]+:\/\/|^(urn|doi|mailto):|^www\./i;
const LINES_SUFFIX = /(?::|#L)(\d+(?:[-:]L?\d+)?)$/;

/** Completes, merges and checks the sources that a caller names. */
export async function checkSources(view: View, inputs: readonly (string | SourceInput)[]): Promise<CheckedSources> {
  const checked: CheckedSources = { sources: [], names: new Map(), problems: [] };
  const outside = new Set<Source>();
  for (const input of inputs) {
    const given = typeof input === "string" ? { path: input } : input;
    const { source, isOutside } = withDefaults(view, given, checked.sources.length + 1);
    const kept = mergeInto(checked.sources, source);
    if (isOutside) outside.add(kept);
    checked.names.set(kept.source_id, kept.source_id);
    const aliases = [source.source_id, given.source_id, given.path, source.path, source.uri, source.title];
    for (const name of [...aliases, source.path && `file:${source.path}`]) {
      if (name && !checked.names.has(name)) checked.names.set(name, kept.source_id);
    }
  }
  for (const source of checked.sources) {
    const problem = outside.has(source) ? "is outside the project, so it was not opened" : await verify(view, source);
    if (!problem) continue;
    source.verification_status = UNVERIFIED;
    checked.problems.push(`Source ${source.path} ${problem}.`);
  }
  return checked;
}

function withDefaults(view: View, given: SourceInput, number: number): { source: Source; isOutside: boolean } {
  const named = locationOf(given);
  const inside = named.path === undefined ? undefined : locate(view, named.path);
  const path = inside?.path ?? named.path;
  const { uri } = named;
  const title = given.title || path?.split(/[\\/]/).findLast(Boolean) || uri || given.source_id || `Source ${number}`;
  const type = given.source_type || (path ? "file" : uri ? "url" : "note");
  const source = {
    source_id: given.source_id || (path ? `file:${path}` : uri ? `url:${uri}` : `${type}:${title}`),
    source_type: type,
    title,
    path,
    uri,
    lines: inside?.lines,
    excerpt: given.excerpt || undefined,
    verification_status: given.verification_status || UNVERIFIED,
  };
  return { source, isOutside: path !== undefined && !inside };
}

/** The paths that some sources name, as given. */
export function pathsOf(inputs: readonly (string | SourceInput)[] = []): string[] {
  return inputs.flatMap((input) => locationOf(typeof input === "string" ? { path: input } : input).path ?? []);
}

/** Callers put paths and URLs in either field, or only in the id. */
function locationOf({ path, uri, source_id: id }: SourceInput): { path?: string; uri?: string } {
  const named = path || uri || id?.match(/^(?:file(?!:\/\/)|url):(.+)/)?.[1];
  if (!named) return {};
  if (/^file:\/\//i.test(named)) {
    return attempt(() => ({ path: fileURLToPath(named) })) ?? { uri: named };
  }
  if (URL_START.test(named) || !path && uri) return { uri: uri || named };
  return { path: named.replace(/^file:/, ""), uri: uri || undefined };
}

function locate({ location }: View, given: string): { path: string; lines?: string } | undefined {
  const path = projectPath(location, given);
  const suffix = LINES_SUFFIX.exec(given);
  if (path === undefined || !suffix) return path === undefined ? undefined : { path };
  if (isPresent(`${location.root}/${path}`)) return { path };
  const file = projectPath(location, given.slice(0, suffix.index));
  return file === undefined ? undefined : { path: file, lines: suffix[1] };
}

/** Gives the source that stands for `source` in the list. */
function mergeInto(sources: Source[], source: Source): Source {
  const addressOf = ({ path, uri }: Source): string | undefined => path ?? uri;
  const address = addressOf(source);
  const same = sources.find((other) =>
    address && addressOf(other) ? addressOf(other) === address : other.source_id === source.source_id
  );
  if (!same) {
    // One id for two different files must not hide either of them.
    if (sources.some((other) => other.source_id === source.source_id)) source.source_id += `-${sources.length + 1}`;
    sources.push(source);
    return source;
  }
  const [excerpt, ...others] = new Set(
    [same.excerpt, ...same.other_excerpts ?? [], source.excerpt].flatMap((text) => text ?? []),
  );
  same.excerpt = excerpt;
  if (others.length > 0) same.other_excerpts = others;
  same.path ??= source.path;
  same.uri ??= source.uri;
  if (source.lines && source.lines !== same.lines) same.lines = [same.lines, source.lines].filter(Boolean).join(", ");
  if (same.verification_status === UNVERIFIED) same.verification_status = source.verification_status;
  return same;
}

/** Hashes a source's file. Gives the reason if the source cannot be verified. */
async function verify({ files }: View, source: Source): Promise<string | undefined> {
  if (source.path === undefined) return undefined;
  const excerpts = [source.excerpt ?? [], source.other_excerpts ?? []].flat();
  const file = await files.read(source.path);
  if (file.kind === "file") {
    source.sha256 = file.sha256;
    const hasExcerpts = excerpts.length === 0 || containsAll(decodeText(file.bytes), excerpts);
    return hasExcerpts ? undefined : "does not contain the excerpt as whole words";
  }
  if (file.kind !== "folder") return file.kind === "missing" ? "does not exist" : "could not be read";
  source.source_type = "directory";
  return excerpts.length > 0 ? "is a folder, which cannot contain an excerpt" : undefined;
}

// The git folders of the store and the workspaces, which borrow the user's objects and take over some of their settings.
import { join, resolve } from "node:path";
import { withForwardSlashes } from "../../shared/platform.ts";
import { readBytesIfPresent, statIfPresent } from "../../shared/storage/files.ts";
import { copyTree, removeFile, replaceFile, writeFile } from "./files.ts";
import { hasIdentity, type Repository } from "./repository.ts";

type Setting = [key: string, value: string];

export interface GitSettings {
  config: Setting[];
  /** The remotes from which a partial clone gets the objects that it lacks. Only the store has them. */
  promisors: Setting[];
  /** Files of the git folder, by their path in it. */
  files: Record<string, Uint8Array | undefined>;
  /** Tags and branches, for tools that take a version from `git describe`. */
  packedRefs: string;
  /** The patterns of a sparse partial clone, which lacks the files outside them. */
  sparsePatterns: Uint8Array | undefined;
}

const TAKEN_OVER = new RegExp(
  "^((user|author|committer)\\.(name|email)|filter\\..+|merge\\..+\\.(driver|recursive)|merge\\.renormalize|" +
    "lfs\\.(fetchinclude|fetchexclude)|i18n\\.commitencoding|extensions\\.objectformat|" +
    "core\\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|longpaths|excludesfile|attributesfile))$",
);

/** Where filters keep their keys in a git folder. */
const FILTER_FOLDERS = ["git-crypt", "crypt"];

export async function readGitSettings(repository: Repository): Promise<GitSettings> {
  const { git, root, gitFolder, commonFolder } = repository;
  const [lines, packedRefs, isKnown] = await Promise.all([
    git.list(["config", "--list", "-z"]),
    git.run(["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags"]),
    hasIdentity(git),
  ]);
  const all = new Map(lines.map((line): Setting => {
    const [key = "", ...value] = line.split("\n");
    return [key, value.length > 0 ? value.join("\n") : "true"];
  }));
  const entries = [...all];
  const promisorNames = entries.flatMap(([key, value]) =>
    key === "extensions.partialclone" ? [value] : key.match(/^remote\.(.+)\.promisor$/)?.slice(1) ?? []
  );
  // Git goes on with the unfiltered file when a filter that is not required fails.
  const required = entries.flatMap(([key, value]): Setting[] => {
    const [, filter, kind] = key.match(/^(filter\..+)\.(smudge|process)$/) ?? [];
    return value && (kind === "process" || all.get(`${filter}.clean`)) ? [[`${filter}.required`, "true"]] : [];
  });
  const absolute = (
    [key, value]: Setting,
  ): Setting => [key, /^core\.\w+file$/.test(key) && /^[^~]/.test(value) ? resolve(root, value) : value];
  const isSparse = promisorNames.length > 0 && all.get("core.sparsecheckout") === "true";
  const config: Setting[] = [
    ["core.repositoryformatversion", all.has("extensions.objectformat") ? "1" : "0"],
    ...entries.filter(([key]) => TAKEN_OVER.test(key)).map(absolute),
    ...required,
    // Agents write LF where the user's editor would write CRLF, and the commit is the same.
    ["core.safecrlf", "false"],
    ["core.splitIndex", "false"],
    ["index.sparse", "false"],
    ["core.sparseCheckout", String(isSparse)],
    ["core.sparseCheckoutCone", all.get("core.sparsecheckoutcone") ?? "false"],
  ];
  if (!isKnown) config.push(["user.name", "manifestation"], ["user.email", "manifestation@localhost"]);
  return {
    config,
    promisors: promisorNames.flatMap((name): Setting[] => [
      ...entries.filter(([key]) => key === `remote.${name}.url` || key === `remote.${name}.partialclonefilter`),
      [`remote.${name}.promisor`, "true"],
    ]),
    files: Object.fromEntries(
      ["info/exclude", "info/attributes", "shallow"].map((
        name,
      ) => [name, readBytesIfPresent(join(commonFolder, name))]),
    ),
    packedRefs: packedRefs && `${packedRefs}\n`,
    sparsePatterns: isSparse ? readBytesIfPresent(join(gitFolder, "info", "sparse-checkout")) : undefined,
  };
}

/** Settings with which files are checked out as they are stored. They override the user's global filters too. */
export function withoutFilters(settings: GitSettings): GitSettings {
  const off = (
    [key, value]: Setting,
  ): Setting => [key, !key.startsWith("filter.") ? value : key.endsWith(".required") ? "false" : ""];
  return { ...settings, config: settings.config.map(off) };
}

/** Creates the store's git folder or brings it up to date, while other processes may be using it. */
export function writeStoreFolder(folder: string, repository: Repository, settings: GitSettings): void {
  Deno.mkdirSync(join(folder, "refs"), { recursive: true });
  const files = {
    ...commonFiles(settings, [repository.commonFolder]),
    config: configText([...settings.config, ...settings.promisors, ["core.fsync", "objects"]]),
    HEAD: "ref: refs/heads/none\n",
  };
  for (const [name, content] of Object.entries<string | Uint8Array | undefined>(files)) {
    if (content) replaceFile(join(folder, name), content);
    else removeFile(join(folder, name));
  }
  for (const name of FILTER_FOLDERS) {
    const keys = [repository.gitFolder, repository.commonFolder].map((own) => join(own, name)).find(statIfPresent);
    if (keys && !statIfPresent(join(folder, name))) Deno.symlinkSync(keys, join(folder, name), { type: "dir" });
  }
}

/** Creates a workspace's git folder, with a detached HEAD and no remote. `lenders` are git folders. */
export async function writeWorkspaceFolder(
  folder: string,
  head: string,
  settings: GitSettings,
  lenders: string[],
): Promise<void> {
  Deno.mkdirSync(join(folder, "refs"), { recursive: true });
  const files = {
    ...commonFiles(settings, lenders),
    config: configText([...settings.config, ["gc.auto", "0"], ["maintenance.auto", "false"]]),
    "packed-refs": settings.packedRefs,
    HEAD: `${head}\n`,
  };
  for (const [name, content] of Object.entries(files)) if (content) writeFile(join(folder, name), content);
  for (const name of FILTER_FOLDERS) {
    const keys = lenders.map((lender) => join(lender, name)).find(statIfPresent);
    // Through a link, an agent's `git-crypt lock` would delete the user's key.
    if (keys) await copyTree(Deno.realPathSync(keys), join(folder, name));
  }
}

function commonFiles(settings: GitSettings, lenders: string[]): Record<string, string | Uint8Array | undefined> {
  return {
    ...settings.files,
    "info/sparse-checkout": settings.sparsePatterns,
    "objects/info/alternates": lenders.map((lender) => `${withForwardSlashes(join(lender, "objects"))}\n`).join(""),
  };
}

function configText(settings: readonly Setting[]): string {
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  return settings.map(([key, value]) => {
    const [section, ...rest] = key.split(".");
    const name = rest.pop();
    return `[${section}${rest.length > 0 ? ` ${quoted(rest.join("."))}` : ""}]\n\t${name} = ${quoted(value)}\n`;
  }).join("");
}

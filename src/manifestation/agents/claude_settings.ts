// Claude Code runs with `--restricted`, which ignores every settings file. This picks what must apply all the same.
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { parseSettings } from "../../shared/client_settings.ts";
import { globMatcher } from "../../shared/glob.ts";
import { asStrictJson } from "../../shared/json_edits.ts";
import { homeVariable } from "../../shared/platform.ts";
import { isWithin } from "../../shared/storage/paths.ts";
import { registerSecrets } from "../../shared/storage/redact.ts";
import { mainCheckout } from "../../shared/storage/repository.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { realPath } from "../../shared/try_fs.ts";
import { asObject, isObject, isTextMap, type JsonObject, objectsIn } from "../../shared/values.ts";
import type { Variables } from "../settings.ts";
import type { AgentRequest } from "./agent.ts";

/** Which model to call, and how to log in. Several name commands, so a repository's settings never give these. */
const USER_KEYS = [
  ...["model", "modelOverrides", "env", "apiKeyHelper", "customHeadersHelper", "proxyAuthHelper"],
  ...["awsCredentialExport", "awsAuthRefresh", "gcpAuthRefresh", "forceLoginMethod", "forceLoginOrgUUID"],
];

interface SettingsFile {
  settings: JsonObject;
  /** The folder from which the file's relative paths start. */
  base: string;
}

interface Folders extends Pick<AgentRequest, "cwd" | "repository" | "subfolder"> {
  home: string;
}

/** The user's model and login, with the user's and the project's restrictions. @throws {ToolError} for a broken file. */
export function forwardedSettings(
  env: Variables,
  { cwd, repository, subfolder = "" }: Omit<Folders, "home">,
): JsonObject {
  const folders = { cwd, repository, subfolder, home: env[homeVariable()] ?? "" };
  const userFolder = env.CLAUDE_CONFIG_DIR || join(folders.home, ".claude");
  const user = readSettings(join(userFolder, "settings.json"), userFolder);
  // The agent's commands get these variables, so its answer may hold them.
  if (isTextMap(user.settings.env)) registerSecrets(user.settings.env);
  const project = [...new Set([repository, join(repository, subfolder)])].flatMap((base) =>
    ["settings.json", "settings.local.json"].map((name) => readSettings(join(base, ".claude", name), base))
  );
  // Git ignores the local settings, so a linked worktree has no copy of them.
  project.push(readSettings(join(mainCheckout(repository), ".claude", "settings.local.json"), repository));

  const deny = [...new Set([user, ...project].flatMap((file) => denyRules(file, folders)))];
  const sandbox = sandboxOf(user, project, folders);
  return { ...pick(user.settings, USER_KEYS), permissions: { deny }, ...sandbox && { sandbox } };
}

function readSettings(path: string, base: string): SettingsFile {
  return { settings: parseSettings(asStrictJson(readTextFile(path) ?? ""), path), base };
}

/** Nobody is there to be asked, so an `ask` rule for particular commands or files denies them. */
function denyRules({ settings, base }: SettingsFile, folders: Folders): string[] {
  const { deny, ask } = asObject(settings.permissions);
  const rules = [...textsIn(deny), ...textsIn(ask).filter((rule) => /\((?!\*+\)$)/.test(rule))];
  return rules.flatMap((rule) => {
    const [, tool, pattern] = rule.match(/^(Read|Edit|Write)\((.+)\)$/s) ?? [];
    if (!pattern) return [rule];
    const absolute = absolutePatterns(pattern, base, folders).flatMap((path) => inBoth(path, folders));
    return [
      ...pattern.startsWith("/") ? [] : [rule],
      ...absolute.map((path) => `${tool}(/${rulePath(path, folders)})`),
    ];
  });
}

/** In a rule, `//a` is absolute, `/a` starts at the settings' base, and `a` starts where the user's session does. */
function absolutePatterns(pattern: string, base: string, { home, repository, subfolder = "" }: Folders): string[] {
  if (pattern.startsWith("//")) return [pattern.slice(1)];
  if (pattern.startsWith("~/")) return [join(home, pattern.slice(2))];
  if (pattern.startsWith("/")) return [join(base, pattern)];
  // As in .gitignore, a bare name matches at any depth.
  const path = /\/./.test(pattern) ? pattern : `**/${pattern}`;
  return [join(repository, path), join(repository, subfolder, path)];
}

/** A path as rules spell it: with forward slashes, and with no wildcard in the name of the checkout or workspace. */
function rulePath(path: string, { cwd, repository }: Folders): string {
  const folder = [cwd, repository].find((candidate) => path.startsWith(candidate)) ?? "";
  const posix = (text: string): string =>
    text.replaceAll("\\", "/").replace(/^([A-Z]):/i, (_, drive) => `/${drive.toLowerCase()}`);
  return posix(folder).replace(/[*?[\]]/g, "\\$&") + posix(path.slice(folder.length));
}

function inWorkspace(path: string, { cwd, repository }: Folders): string {
  return isWithin(repository, path) ? join(cwd, relative(repository, path)) : path;
}

/** A pattern and its like in the workspace. It may reach the checkout by a link or a wildcard, such as `**`. */
function inBoth(pattern: string, { cwd, repository }: Folders): string[] {
  const names = pattern.split(sep);
  const slashed = (path: string): string => path.replaceAll(sep, "/");
  const copies = names.flatMap((name, at) => {
    const start = names.slice(0, at + 1).join(sep) || sep;
    const isCheckout = [start, realPath(start)].includes(repository) ||
      globMatcher([slashed(start)])(slashed(repository));
    // `**` goes on matching below the checkout.
    return isCheckout ? join(cwd, names.slice(name === "**" ? at : at + 1).join(sep)) : [];
  });
  return [...new Set([pattern, ...copies])];
}

/** The user's sandbox, if any file turns it on. A project can tighten it, but never loosen one that the user asked for. */
function sandboxOf(user: SettingsFile, project: SettingsFile[], folders: Folders): JsonObject | undefined {
  const own = withAbsolutePaths(user, folders);
  const others = project.map((file) => withAbsolutePaths(file, folders));
  if (![own, ...others].some(({ enabled }) => enabled === true)) return undefined;
  const parts = others.flatMap((
    sandbox,
  ) => [restrictionsOf(sandbox), own.enabled === true ? {} : allowancesOf(sandbox)]);
  // Leaving the sandbox needs a person's approval.
  return [own, ...parts, { enabled: true, allowUnsandboxedCommands: false }].reduce(merge);
}

function restrictionsOf({ failIfUnavailable, network, filesystem, credentials }: JsonObject): JsonObject {
  // Masking a credential sends it to hosts that the entry names, so a project's entry only ever hides one.
  const denied = (entries: unknown, key: string): JsonObject[] =>
    objectsIn(entries).map((entry) => ({ [key]: entry[key], mode: "deny" }));
  const { files, envVars } = asObject(credentials);
  return {
    ...failIfUnavailable === true && { failIfUnavailable },
    network: pick(network, ["deniedDomains", "deny", "ask"]),
    filesystem: pick(filesystem, ["denyRead", "denyWrite", "deny", "ask"]),
    credentials: { files: denied(files, "path"), envVars: denied(envVars, "name") },
  };
}

function allowancesOf(sandbox: JsonObject): JsonObject {
  return {
    ...pick(sandbox, ["excludedCommands", "enableWeakerNestedSandbox"]),
    network: pick(sandbox.network, ["allowedDomains", "allowLocalBinding"]),
    filesystem: pick(sandbox.filesystem, ["allowWrite"]),
  };
}

/** What is denied in the checkout is denied in the workspace too. What is allowed there is allowed in the workspace only. */
function withAbsolutePaths({ settings, base }: SettingsFile, folders: Folders): JsonObject {
  const sandbox = asObject(settings.sandbox);
  const rewrite = (entries: unknown, isAllowance: boolean): unknown[] =>
    [entries].flat().flatMap((entry): unknown[] => {
      if (isObject(entry)) return rewrite(entry.path, isAllowance).map((path) => ({ ...entry, path }));
      if (typeof entry !== "string") return [];
      const path = entry.startsWith("~")
        ? join(folders.home, entry.slice(1))
        : isAbsolute(entry)
        ? entry
        : resolve(base, entry);
      return isAllowance ? [inWorkspace(path, folders)] : inBoth(path, folders);
    });
  const filesystem = Object.entries(asObject(sandbox.filesystem))
    .map(([key, value]) => [key, Array.isArray(value) ? rewrite(value, key.startsWith("allow")) : value]);
  const credentials = asObject(sandbox.credentials);
  return {
    ...sandbox,
    filesystem: Object.fromEntries(filesystem),
    credentials: { ...credentials, files: rewrite(credentials.files, false) },
  };
}

/** Joins lists and objects. Any other value of `right` wins. */
function merge(left: JsonObject, right: JsonObject): JsonObject {
  const merged = Object.entries(right).map(([key, value]) => {
    const old = left[key];
    if (Array.isArray(old)) return [key, Array.isArray(value) ? [...old, ...value] : old];
    return [key, isObject(old) && isObject(value) ? merge(old, value) : value];
  });
  return { ...left, ...Object.fromEntries(merged) };
}

function pick(object: unknown, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(asObject(object)).filter(([key]) => keys.includes(key)));
}

function textsIn(list: unknown): string[] {
  return [list].flat().filter((item): item is string => typeof item === "string");
}

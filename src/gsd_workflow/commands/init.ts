import { dirname } from "node:path";
import { print } from "../../shared/cli/output.ts";
import type { Invocation } from "../../shared/cli/program.ts";
import { objectAt, parseSettings } from "../../shared/client_settings.ts";
import { ToolError } from "../../shared/errors.ts";
import { asStrictJson, withValue, withValueReplaced } from "../../shared/json_edits.ts";
import { isFolder, realPath } from "../../shared/try_fs.ts";
import { type Environment, isSamePath, isSystemFolder } from "../../shared/platform.ts";
import { settleFolder, writeAtomically } from "../../shared/storage/atomic_write.ts";
import { readBytesIfPresent, sameBytes } from "../../shared/storage/files.ts";
import { resolveInside } from "../../shared/storage/paths.ts";
import { decodeText, styledLike, withLineFeeds } from "../../shared/storage/text_file.ts";
import { asObject, type JsonObject, ownValue, sameValue } from "../../shared/values.ts";
import { discover } from "../discovery/discover.ts";
import { PIN_FILE, PIN_KEY } from "../discovery/pin.ts";
import { EXIT } from "../exit_codes.ts";
import { selfLaunch } from "../launches.ts";
import { explain } from "../mount.ts";
import { escapedLine, notice, warn } from "../notices.ts";
import { userHome } from "../settings.ts";
import { DIRECT_WARNING } from "./discover.ts";
import { folderOperand, showAndApprove } from "./trust.ts";

export async function initCommand(invocation: Invocation): Promise<number> {
  const env = Deno.env.toObject();
  const named = folderOperand(invocation);
  // The pin is about to be replaced, so it has no say in what replaces it.
  const discovery = await discover(named ?? ".", env, { ignorePin: true });
  const folder = named ? discovery.start : discovery.root ?? discovery.start;
  refuseUnfitFolder(folder, env);
  const direct = invocation.has("direct");
  if (direct && discovery.refusal) {
    notice(`There is no entry to write. ${explain(discovery.refusal)}`);
    return EXIT.notMounted;
  }

  const file = resolveInside(folder, PIN_FILE);
  const outcome = writeEntry(file, direct ? discovery.server?.entry : selfLaunch(), invocation.has("force"));
  print(`${outcome} ${escapedLine(file)}`);
  if (!direct) {
    if (discovery.refusal) warn(explain(discovery.refusal));
    return EXIT.success;
  }
  warn(DIRECT_WARNING);
  const pinned = await discover(folder, env);
  if (pinned.refusal) warn(explain(pinned.refusal));
  else if (pinned.pinFile === file) await showAndApprove(pinned, env);
  return EXIT.success;
}

function refuseUnfitFolder(folder: string, env: Environment): void {
  const home = userHome(env);
  let problem: string | undefined;
  if (!isFolder(folder)) problem = "it is not a folder";
  else if (home && isSamePath(folder, realPath(home))) problem = "it is the home directory";
  else if (dirname(folder) === folder || isSystemFolder(folder)) problem = "it is a system folder";
  if (!problem) return;
  const message = `Will not write ${PIN_FILE} in ${folder}: ${problem}. Name a project's folder.`;
  throw new ToolError("validation", "UNSAFE_FOLDER", message, { path: folder });
}

function writeEntry(file: string, entry: unknown, force: boolean): "created" | "updated" | "unchanged" {
  const original = readBytesIfPresent(file);
  const before = original && withLineFeeds(decodeText(original));
  const strict = before && asStrictJson(before);
  const content = parseSettings(strict, file);
  if (strict !== before) warn(`${file} has comments or trailing commas, which some clients cannot read.`);
  const servers = content.mcpServers === null ? {} : objectAt(content, ["mcpServers"], file);

  const existing = ownValue(servers, PIN_KEY);
  if (sameValue(existing, entry)) {
    settleFolder(dirname(file));
    return "unchanged";
  }
  if (existing !== undefined && !force) {
    const message = `${file} has a different ${PIN_KEY} entry. Add --force to replace it.`;
    throw new ToolError("state_conflict", "ENTRY_EXISTS", message, { path: file });
  }
  const text = styledLike(original, withEntry(before, content, entry));
  const stillWanted = (): boolean =>
    sameBytes(readBytesIfPresent(file) ?? new Uint8Array(), original ?? new Uint8Array());
  // GSD and Claude Code write this file too, and take no lock.
  if (!writeAtomically(file, text, { stillWanted })) return writeEntry(file, entry, force);
  return original ? "updated" : "created";
}

function withEntry(text: string | undefined, { mcpServers }: JsonObject, entry: unknown): string {
  if (text && mcpServers === null) return withValueReplaced(text, ["mcpServers"], { [PIN_KEY]: entry });
  const path = ["mcpServers", PIN_KEY];
  return text && PIN_KEY in asObject(mcpServers) ? withValueReplaced(text, path, entry) : withValue(text, path, entry);
}

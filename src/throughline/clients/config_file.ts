// Reads a client's settings, which are JSON, JSON with comments, or TOML.
import { parse, type ParseError } from "jsonc-parser";
import { objectAt, parseSettings } from "../../shared/client_settings.ts";
import { readCodexConfig } from "../../shared/codex_config.ts";
import { brokenFile } from "../../shared/errors.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { isObject, type JsonObject } from "../../shared/values.ts";
import type { Client, Config } from "./client.ts";

/** A file that is absent or blank holds no settings. @throws {ToolError} naming the file, if it cannot be parsed. */
export function readSettings({ strictJson }: Client, file: string): JsonObject {
  if (file.endsWith(".toml")) return readCodexConfig(file);
  const text = readTextFile(file) ?? "";
  if (strictJson) return parseSettings(text, file);
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    throw brokenFile(file, `is not valid JSON at line ${text.slice(0, errors[0].offset).split("\n").length}`);
  }
  if (settings === undefined || isObject(settings)) return settings ?? {};
  throw brokenFile(file, "does not hold a JSON object");
}

/** Each server's entry, by name. @throws {ToolError} */
export function readServers({ client, servers, serversAt }: Config): JsonObject {
  return objectAt(readSettings(client, servers), serversAt, servers);
}

/** A list in the hooks' file; an empty one if it is absent. @throws {ToolError} */
export function readList({ client, hooks: file }: Config, keys: readonly string[]): unknown[] {
  if (!file) return [];
  const { [keys.at(-1) ?? ""]: list = [] } = objectAt(readSettings(client, file), keys.slice(0, -1), file);
  if (Array.isArray(list)) return list;
  throw brokenFile(file, `does not hold a list as ${keys.join(".")}`);
}

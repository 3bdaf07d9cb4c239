import { parse, TomlError } from "smol-toml";
import { brokenFile } from "./errors.ts";
import { readTextFile } from "./storage/text_file.ts";
import type { JsonObject } from "./values.ts";

/** Reads Codex's `config.toml`. An absent file holds no settings. @throws {ToolError} if it is not valid TOML. */
export function readCodexConfig(file: string): JsonObject {
  try {
    return parse(readTextFile(file) ?? "", { integersAsBigInt: "asNeeded" });
  } catch (error) {
    // The parser's own message quotes the line, which may hold a key.
    throw error instanceof TomlError ? brokenFile(file, `is not valid TOML at line ${error.line}`) : error;
  }
}

// Adds, replaces or removes one table of a TOML file, and leaves every other byte as it was.
import { parse, stringify } from "smol-toml";
import { attempt } from "../../shared/try_fs.ts";
import { isObject, type JsonObject } from "../../shared/values.ts";

/** A header, or a key with its value, which may take several lines. */
interface Statement {
  start: number;
  end: number;
}

/**
 * Puts `table` in the place of the one at `path`, or else at the end. `text` is `undefined` for a new file.
 *
 * @throws if the table's parent is written inline, so that no header can add to it.
 */
export function withTable(text: string | undefined, path: readonly string[], table: JsonObject): string {
  const lineEnd = text?.includes("\r\n") ? "\r\n" : "\n";
  const nested = path.reduceRight((inner, key) => ({ [key]: inner }), table);
  const block = `${stringify(nested).trim()}\n`.replaceAll("\n", lineEnd);
  if (text === undefined) return block;
  const statements = statementsOf(text, path);
  const [first] = statements;
  const rest = without(text, statements.slice(1));
  const edited = first ? rest.slice(0, first.start) + block + rest.slice(first.end) : text + lineEnd + block;
  if (parsed(edited) && (!first || isHeader(text.slice(first.start)))) return edited;
  throw new Error(
    `Cannot write [${path.join(".")}], since it or ${path[0]} is inline. Give it a header, then try again.`,
  );
}

/** Gives `undefined` if the file was made to hold the table. @throws if the table is inside an inline one. */
export function withoutTable(text: string, path: readonly string[]): string | undefined {
  const statements = statementsOf(text, path);
  if (statements.length === 0) {
    throw new Error(`Cannot remove ${path.join(".")} from an inline table. Delete it by hand.`);
  }
  const rest = without(text, statements);
  return rest === "" && statements[0]?.start === 0 ? undefined : rest;
}

/** The line ending that was added before a header goes with it, unless two of the user's lines would then join. */
function without(text: string, statements: readonly Statement[]): string {
  return statements.reduceRight((rest, { start, end }) => {
    const [before, after] = [rest.slice(0, start), rest.slice(end)];
    const hasSpareEnding = isHeader(rest.slice(start)) && (/\n\r?\n$/.test(before) || /^(\r?\n|$)/.test(after));
    return (hasSpareEnding ? before.replace(/\r?\n$/, "") : before) + after;
  }, text);
}

/** Those that define the table at `path`. A statement ends with the first line at which it can be parsed. */
function statementsOf(text: string, path: readonly string[]): Statement[] {
  const found: Statement[] = [];
  let header = "";
  let start = text.startsWith("\ufeff") ? 1 : 0;
  for (const { index, 0: line } of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    const end = index + line.length;
    const statement = text.slice(start, end);
    const alone = parsed(statement);
    if (!alone) continue;
    if (isHeader(statement)) header = statement;
    const defined = isHeader(statement) ? alone : parsed(header + statement);
    const table = path.reduce<unknown>((parent, key) => isObject(parent) ? parent[key] : undefined, defined);
    const holdsOthers = header === "" && /^\s*[\w"']+\s*=/.test(statement);
    if (table !== undefined && Object.keys(alone).length > 0 && !holdsOthers) found.push({ start, end });
    start = end;
  }
  return found;
}

function isHeader(statement: string): boolean {
  return /^[ \t]*\[/.test(statement);
}

function parsed(text: string): JsonObject | undefined {
  return attempt(() => parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: "asNeeded" }));
}

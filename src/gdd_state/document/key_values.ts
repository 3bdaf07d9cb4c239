// The four parts made of `key: value` lines.
import type { Frontmatter, Position } from "../state.ts";
import { type ConnectionStatus, connectionStatus } from "../vocabulary.ts";
import type { StateDocument } from "./frame.ts";
import { appendLine, type Item, itemsOf, type LineReader, lineText, removeLine, rewriteLine } from "./items.ts";
import { unquoted, yamlScalar } from "./yaml_scalar.ts";

export type KeyedPart = "frontmatter" | "position" | "connections" | "timestamps";

export type Scalar = string | number | boolean;

type Pair<Value = string> = [key: string, value: Value];

function readPair(text: string): Pair | undefined {
  const colon = text.indexOf(":");
  const key = colon === -1 ? "" : text.slice(0, colon).trim();
  return key ? [key, text.slice(colon + 1).trim()] : undefined;
}

function readQuotedPair(line: string): Pair | undefined {
  const pair = readPair(line);
  return pair && [pair[0], pair[1].replace(/^(["'])(.*)\1$/s, "$2")];
}

/** An indented line belongs to a YAML list or map. */
function readYamlPair(line: string): Pair | undefined {
  const pair = /^[\s#]/.test(line) ? undefined : readPair(line);
  return pair && [unquoted(pair[0]), unquoted(pair[1])];
}

function readConnection(line: string): Pair<ConnectionStatus> | undefined {
  const pair = readPair(line);
  const status = connectionStatus(pair?.[1].match(/^[\w-]+/)?.[0]);
  return pair && status && [pair[0], status];
}

export const PAIR_READERS: Record<KeyedPart, LineReader<Pair>> = {
  frontmatter: readYamlPair,
  position: readQuotedPair,
  connections: readConnection,
  timestamps: readPair,
};

function valuesOf<Value>(
  document: StateDocument,
  part: KeyedPart,
  read: LineReader<Pair<Value>>,
): Record<string, Value> {
  return Object.fromEntries(itemsOf(document, part, read).map(({ value }) => value));
}

export function isNumeric(text: string): boolean {
  return text !== "" && Number.isFinite(Number(text));
}

function readWave(text: string = ""): number {
  return isNumeric(text) ? Number(text) : 1;
}

export function readFrontmatter(document: StateDocument): Frontmatter {
  const values = valuesOf(document, "frontmatter", PAIR_READERS.frontmatter);
  const defaults = {
    pipeline_state_version: "1.0",
    stage: "",
    cycle: "",
    wave: 1,
    started_at: "",
    last_checkpoint: "",
  };
  return { ...defaults, ...values, wave: readWave(values.wave) };
}

export function readPosition(document: StateDocument): Position {
  const values = valuesOf(document, "position", readQuotedPair);
  return {
    stage: values.stage ?? "",
    wave: readWave(values.wave),
    task_progress: values.task_progress ?? "0/0",
    status: values.status ?? "initialized",
    handoff_source: values.handoff_source ?? "",
    handoff_path: values.handoff_path ?? "",
    skipped_stages: values.skipped_stages ?? "",
  };
}

export function readConnections(document: StateDocument): Record<string, ConnectionStatus> {
  return valuesOf(document, "connections", readConnection);
}

export function readTimestamps(document: StateDocument): Record<string, string> {
  return valuesOf(document, "timestamps", readPair);
}

const PART_READERS: Record<KeyedPart, (document: StateDocument) => Record<string, unknown>> = {
  frontmatter: readFrontmatter,
  position: readPosition,
  connections: readConnections,
  timestamps: readTimestamps,
};

export function linesWithKey(document: StateDocument, part: KeyedPart, key: string): Item<Pair>[] {
  return itemsOf(document, part, PAIR_READERS[part]).filter(({ value }) => value[0] === key);
}

/** Edits the key where it last appears, or adds it. A value that already reads so is left alone. */
export function setValue(document: StateDocument, part: KeyedPart, key: string, value: Scalar): StateDocument {
  const current = PART_READERS[part](document);
  if (Object.hasOwn(current, key) && String(current[key]) === String(value)) return document;
  const written = spell(part, value);
  const last = linesWithKey(document, part, key).at(-1);
  if (!last) return appendLine(document, part, `${part === "frontmatter" ? yamlScalar(key) : key}: ${written}`);
  const lead = lineText(document, last.at).match(/^[^:]*:[ \t]*/)?.[0] ?? "";
  const bare = withoutNestedLines(document, part, last.at);
  return rewriteLine(bare, part, last.at, `${lead.replace(/:$/, ": ")}${written}`);
}

export function removeKey(document: StateDocument, part: KeyedPart, key: string): StateDocument {
  return linesWithKey(document, part, key)
    .reduceRight((edited, { at }) => removeLine(withoutNestedLines(edited, part, at), at), document);
}

function spell(part: KeyedPart, value: Scalar): string {
  if (typeof value !== "string") return String(value);
  if (part === "frontmatter") return yamlScalar(value);
  return part === "position" && /^$|^["']/.test(value) ? `"${value}"` : value;
}

/** Comments out the list, map or text that continues a frontmatter key's value, which YAML would join to a new one. */
function withoutNestedLines(document: StateDocument, part: KeyedPart, keyAt: number): StateDocument {
  for (let at = keyAt + 1; part === "frontmatter"; at++) {
    const line = lineText(document, at);
    if (/^\s*(#|$)/.test(line)) continue;
    if (!/^(\s|-(\s|$))/.test(line)) break;
    document = rewriteLine(document, part, at, `# ${line}`);
  }
  return document;
}

import { parse, stringify } from "yaml";
import { isTextList, type JsonObject } from "../../shared/values.ts";
import { type Part, partNamed } from "./wording.ts";

/** Values by their key as it is written. */
export type FrontMatter = Record<string, string | string[]>;

const BLOCK = /^\s*(---|\+\+\+)[ \t]*\n((?:[^\n]*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|$)/;
const ENTRY = /(?<=^|\n)([a-z][\w -]{0,80}?)[ \t]*[:=]([^\n]*(?:\n(?:[ \t]|- )[^\n]*)*)/gi;

/** Reading YAML is slow. No record has more entries, and no export a longer one. */
const MAX_ENTRIES = 200;
const MAX_YAML_LENGTH = 100_000;

/** The keys that `export-adr` adds for what MADR has no place for. */
const EXPORT_KEY = /^decision-(id|time|files|applies-when|supersedes|superseded-by|status-text|checksum)$/;
/** The parts that a stored decision has a field for. */
const STORED_PARTS: readonly (Part | undefined)[] = ["title", "status", "date", "tags", "supersedes", "supersededBy"];

/** In lower case, with dashes between its words. */
export function normalizedKey(name: string): string {
  return name.toLowerCase().replace(/[\s_]+/g, "-");
}

/**
 * Splits off YAML or TOML front matter. Records are full of values that are not valid YAML, such as
 * `superseded by [ADR-7](0007.md): see there`, so each entry is read alone and kept as text where that fails.
 */
export function splitFrontMatter(text: string): { metadata: FrontMatter; body: string } {
  const [whole = "", , block = ""] = BLOCK.exec(text) ?? [];
  const entries = [...block.matchAll(ENTRY)].slice(0, MAX_ENTRIES);
  // Two rules with a page of prose between them are no front matter.
  if (entries.length === 0 && /^[^#\s]/m.test(block)) return { metadata: {}, body: text };
  const metadata = Object.fromEntries(entries.map(([, key = "", value = ""]) => [key, valueOf(value)]));
  return { metadata, body: text.slice(whole.length) };
}

/** The entries that a decision has no field for, such as `deciders`, or `undefined` if there are none. */
export function extraEntries(metadata: JsonObject): FrontMatter | undefined {
  const extra = Object.entries(metadata).flatMap(([key, value]) => {
    const isRead = EXPORT_KEY.test(normalizedKey(key)) || STORED_PARTS.includes(partNamed(key));
    return !isRead && (typeof value === "string" || isTextList(value)) && value.length > 0 ? [[key, value]] : [];
  });
  return extra.length > 0 ? Object.fromEntries(extra) : undefined;
}

function valueOf(text: string): string | string[] {
  if (text.length > MAX_YAML_LENGTH) return text.trim();
  // YAML would read the number in "superseded by #12" as a comment.
  if (/^\s*[^\s"'[|>-][^\n]*#\d/.test(text)) return text.trim();
  try {
    const { value }: JsonObject = parse(`value: ${text}`, { schema: "failsafe", logLevel: "error" });
    if (typeof value === "string") return value.trim();
    if (isTextList(value)) return value;
  } catch {
    // Kept as written.
  }
  return text.trim();
}

/** One line for each entry and list item, as `splitFrontMatter` expects. Empty entries are left out. */
export function frontMatter(entries: Record<string, string | string[] | undefined>): string {
  const lines = Object.entries(entries).map(([key, value]) => {
    if (value === undefined || value.length === 0) return "";
    const defaultStringType = String(value).includes("\n") ? "QUOTE_DOUBLE" : "PLAIN";
    return stringify({ [key]: value }, {
      lineWidth: 0,
      doubleQuotedAsJSON: true,
      defaultKeyType: "PLAIN",
      defaultStringType,
    });
  });
  return `---\n${lines.join("")}---`;
}

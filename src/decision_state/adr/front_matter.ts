import { parse, stringify } from "yaml";
import { isTextList, type JsonObject } from "../../shared/values.ts";

/** Values by their key in lower case, with dashes between its words. */
export type Metadata = Map<string, string | string[]>;

const BLOCK = /^\s*(---|\+\+\+)[ \t]*\n((?:[^\n]*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|$)/;
const ENTRY = /(?<=^|\n)([a-z][\w -]{0,80}?)[ \t]*[:=]([^\n]*(?:\n(?:[ \t]|- )[^\n]*)*)/gi;

/** Reading YAML is slow. No record has more entries, and no export a longer one. */
const MAX_ENTRIES = 200;
const MAX_YAML_LENGTH = 100_000;

export function metadataKey(name: string): string {
  return name.trim().toLowerCase().replace(/[\s_]+/g, "-");
}

/**
 * Splits off YAML or TOML front matter. Records are full of values that are not valid YAML, such as
 * `superseded by [ADR-7](0007.md): see there`, so each entry is read alone and kept as text where that fails.
 */
export function splitFrontMatter(text: string): { metadata: Metadata; body: string } {
  const [whole = "", , block = ""] = BLOCK.exec(text) ?? [];
  const entries = [...block.matchAll(ENTRY)].slice(0, MAX_ENTRIES);
  // Two rules with a page of prose between them are no front matter.
  if (entries.length === 0 && /^[^#\s]/m.test(block)) return { metadata: new Map(), body: text };
  const metadata: Metadata = new Map(entries.map(([, key = "", value = ""]) => [metadataKey(key), valueOf(value)]));
  return { metadata, body: text.slice(whole.length) };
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

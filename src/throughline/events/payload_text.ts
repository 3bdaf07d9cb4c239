// Any JSON value as readable text, since a payload may have any shape.

const MAX_DEPTH = 4;
/** Bookkeeping, which `--json` still gives. */
const HIDDEN_KEYS = new Set(["pid", "serverPid", "call", "key", "revision", "_meta"]);

export function toText(value: unknown, depth: number = 0): string {
  if (value === undefined || value === null) return "";
  // A commit is known by its first characters.
  if (typeof value !== "object") return String(value).replace(/^([0-9a-f]{8})[0-9a-f]{32}$/, "$1");
  if (depth > MAX_DEPTH) return "…";
  const inner = (item: unknown): string => toText(item, depth + 1);
  if (Array.isArray(value)) return value.map(inner).filter(Boolean).join(", ");
  if ("after" in value) return joinParts(" → ", "before" in value && inner(value.before), inner(value.after));
  return Object.entries(value).flatMap(([key, item]) => {
    const text = HIDDEN_KEYS.has(key) ? "" : inner(item);
    return text ? `${key.replaceAll("_", " ")} ${text}` : [];
  }).join(", ");
}

/** Parts that are false or empty are left out. */
export function joinParts(separator: string, ...parts: unknown[]): string {
  return parts.map((part) => part === false ? "" : toText(part)).filter(Boolean).join(separator);
}

/** The parts in brackets, if there are any. */
export function inBrackets(...parts: unknown[]): string {
  return joinParts(", ", ...parts).replace(/^.+$/s, "($&)");
}

/** The value after a word, if there is a value. */
export function withLabel(label: string, value: unknown): string {
  return toText(value) && `${label} ${toText(value)}`;
}

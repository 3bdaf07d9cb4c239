// Any JSON value as words, for payloads whose shape no one can vouch for.

const MAX_DEPTH = 4;
/** Bookkeeping, which `--json` still gives. */
const UNSHOWN = new Set(["pid", "serverPid", "call", "key", "revision", "_meta"]);

export function words(value: unknown, depth: number = 0): string {
  if (value === undefined || value === null) return "";
  // A commit is known by its first characters.
  if (typeof value !== "object") return String(value).replace(/^([0-9a-f]{8})[0-9a-f]{32}$/, "$1");
  if (depth > MAX_DEPTH) return "…";
  const inner = (item: unknown): string => words(item, depth + 1);
  if (Array.isArray(value)) return value.map(inner).filter(Boolean).join(", ");
  if ("after" in value) return joined(" → ", "before" in value && inner(value.before), inner(value.after));
  return Object.entries(value).flatMap(([key, item]) => {
    const text = UNSHOWN.has(key) ? "" : inner(item);
    return text ? `${key.replaceAll("_", " ")} ${text}` : [];
  }).join(", ");
}

/** Parts that are false or empty are left out. */
export function joined(separator: string, ...parts: unknown[]): string {
  return parts.map((part) => part === false ? "" : words(part)).filter(Boolean).join(separator);
}

/** The parts in brackets, if there are any. */
export function aside(...parts: unknown[]): string {
  return joined(", ", ...parts).replace(/^.+$/s, "($&)");
}

/** The value after a word, if there is a value. */
export function labelled(label: string, value: unknown): string {
  return words(value) && `${label} ${words(value)}`;
}

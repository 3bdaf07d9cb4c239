import { logLine, writeAllSync } from "../stdio.ts";
import type { Envelope } from "../tools/envelope.ts";
import { isObject, type JsonObject } from "../values.ts";

/** Shows control and direction characters as escapes, so that stored text cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, asEscape);
}

export function asEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Prints a line on stdout exactly as given. A reader that has had enough, such as `head`, ends the program. */
export function printRaw(text: string): void {
  try {
    writeAllSync(Deno.stdout, new TextEncoder().encode(`${text}\n`));
  } catch (error) {
    if (error instanceof Deno.errors.BrokenPipe) Deno.exit(0);
    throw error;
  }
}

export function print(text: string): void {
  printRaw(printable(text));
}

/** Prints on stderr. */
export function printNotice(text: string): void {
  logLine(printable(text));
}

/** Prints an envelope as JSON, or else as text with warnings and errors on stderr. Returns the exit code. */
export function printEnvelope(
  envelope: Envelope,
  { json, render }: { json: boolean; render?(data: JsonObject): string | undefined },
): number {
  if (json) print(JSON.stringify(envelope));
  else if (!envelope.success) printNotice(`error: ${envelope.error.message} (${envelope.error.code})`);
  else {
    const { warnings = [], ...data } = envelope.data;
    print(render?.(data) ?? outline(data).join("\n"));
    for (const { message } of warnings) printNotice(`warning: ${message}`);
  }
  return envelope.success ? 0 : 1;
}

/** Any JSON value as indented lines for a person to read. */
export function outline(value: unknown): string[] {
  if (Array.isArray(value) && value.length > 0) {
    return value.flatMap((item) => outline(item).map((line, index) => `${index === 0 ? "-" : " "} ${line}`));
  }
  if (!isObject(value) || Object.keys(value).length === 0) {
    return typeof value === "object" ? ["(none)"] : String(value).split("\n");
  }
  return Object.entries(value).filter(([, item]) => item !== undefined).flatMap(([key, item]) => {
    const lines = outline(item);
    const fitsBesideKey = lines.length === 1 && (typeof item !== "object" || lines[0] === "(none)");
    return fitsBesideKey
      ? [`${key}: ${lines[0]}`.trimEnd()]
      : [`${key}:`, ...lines.map((line) => `  ${line}`.trimEnd())];
  });
}

/** Rows as aligned columns. */
export function columns(rows: readonly (readonly string[])[], indent: string = "  "): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = (rows[0] ?? []).map((_, column) => width(column));
  return rows.map((row) => (indent + row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ")).trimEnd())
    .join("\n");
}

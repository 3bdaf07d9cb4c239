// Stored text inside a Markdown page. It may use emphasis, lists and code, but cannot reshape the page around it.
import { codeSpan } from "../../shared/markdown.ts";

const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
/** A line that would start a heading, a rule or a fence, behind any backslashes it already has. */
const STRUCTURE = /^( {0,3})(\\*(?:#{1,6}(?:\s|$|\d+\.|\p{Lu})|=+\s*$|-+\s*$|`{3}|~{3}))/u;
const CODE_SPAN_OR_MARKUP = /(`+)[^`]+?\1|\\*(?:<(?=[a-z/!?])|!(?=\[))/gi;

/** For each line, whether it belongs to a fenced code block that is properly closed. */
export function fencedLines(lines: readonly string[]): boolean[] {
  const fenced = lines.map(() => false);
  let open: { at: number; mark: string } | undefined;
  lines.forEach((line, at) => {
    const mark = FENCE.exec(line)?.[1];
    if (mark === undefined) return;
    if (!open) open = { at, mark };
    else if (mark.startsWith(open.mark) && line.trim() === mark) {
      fenced.fill(true, open.at, at + 1);
      open = undefined;
    }
  });
  return fenced;
}

function outsideCode(text: string, change: (line: string) => string): string {
  const lines = text.split("\n");
  const fenced = fencedLines(lines);
  return lines.map((line, at) => fenced[at] ? line : change(line)).join("\n");
}

/** Puts a backslash before whatever would be a heading, HTML or an image. `unescapeText` takes it away again. */
export function escapeText(text: string): string {
  return outsideCode(
    text,
    (line) =>
      line.replace(STRUCTURE, "$1\\$2").replace(CODE_SPAN_OR_MARKUP, (found, code) => code ? found : `\\${found}`),
  );
}

export function unescapeText(text: string): string {
  return outsideCode(
    text,
    (line) =>
      line.replace(CODE_SPAN_OR_MARKUP, (found, code) => code ? found : found.replace(/^\\/, ""))
        .replace(STRUCTURE, (_, indent: string, rest: string) => indent + rest.replace(/^\\/, "")),
  );
}

/** A list whose items are already Markdown. */
export function bulletList(items: readonly string[]): string {
  return items.map((item) => `- ${item.replace(/\n(?=.)/g, "\n  ")}`).join("\n");
}

/** A heading and its text, or nothing if there is no text. */
export function section(heading: string, text: string | undefined): string[] {
  return text ? [heading, text] : [];
}

export function inlineCode(text: string): string {
  return codeSpan(text.replace(/\s+/g, " "));
}

/** The lines of a table whose first row is its header. */
export function tableLines(rows: readonly string[][]): string[] {
  const [header, ...rest] = rows.map((cells) => cells.map((cell) => cell.replace(/\s+/g, " ").trim()));
  if (!header) return [];
  return [header, header.map(() => "---"), ...rest]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`);
}

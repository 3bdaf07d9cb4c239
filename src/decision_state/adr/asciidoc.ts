import downdoc from "downdoc";
import { tableLines } from "../rules/markdown.ts";
import { partNamed } from "./wording.ts";

const ATTRIBUTE = /^:(?:page-|adr-|rev(?=date))?([\w-]+): +(.+)$/gm;
/** Follows the title and the author, as in `v1.0, 2024-03-01`. */
const REVISION_LINE = /^= .*\n[^:\n].*\n(?:v?[\d.]+, )?(\d{4}-\d\d-\d\d)/m;
const TABLE = /^(\[.*\]\n)?\|={3,} *\n([^]*?)^\|={3,} *$/gm;
/** A cell may start with its span, alignment and style, as in `2+^h|`. */
const CELL_START = /(?:(?<=^|\s)[\d.+*<^>]*[adehlms]?)?(?<!\\)\|/m;

/** The converter drops the document's header, so the status and date in it are put back as a list. */
export function asciidocToMarkdown(text: string): string {
  const [header = ""] = text.split(/^==+ /m, 1);
  const facts = [...header.matchAll(ATTRIBUTE)].filter(([, name = ""]) => partNamed(name))
    .map(([, name, value]) => `- ${name}: ${value}\n`);
  const revised = REVISION_LINE.exec(header)?.[1];
  if (revised) facts.push(`- date: ${revised}\n`);
  // Straight under the title, a line such as "Status: Accepted" would be dropped as the author's.
  const markdown: string = downdoc(withMarkdownTables(text).replace(/^(= .*\n)(?=[^:\n][^<\n]*:)/m, "$1\n"));
  return facts.length === 0 ? markdown : markdown.replace(/^(# .*\n?)?/, (title) => `${title}\n${facts.join("")}\n`);
}

/** The converter never returns from a table whose first line has no cell, such as one in CSV, so it is shown no table. */
function withMarkdownTables(text: string): string {
  return text.replace(TABLE, (_, attributes: string = "", body: string) => {
    const cellsOf = (lines: string): string[] => lines.split(CELL_START).slice(1);
    const cells = cellsOf(body);
    if (cells.length === 0) return `....\n${body}....`;
    const [, quoted, plain] = /\bcols=(?:"(.*?)"|([^,\]]+))/.exec(attributes) ?? [];
    const declared = (quoted ?? plain)?.split(/[,;]/)
      .reduce((sum, column) => sum + Number(/^\s*(\d+)\*/.exec(column)?.[1] ?? 1), 0) ?? 0;
    const width = declared > 1
      ? declared
      : Number(/^\d+$/.exec(quoted ?? plain ?? "")?.[0]) || cellsOf(body.match(/^.*\|.*/m)?.[0] ?? "").length || 1;
    const rows = Array.from(
      { length: Math.ceil(cells.length / width) },
      (_, at) => cells.slice(at * width, (at + 1) * width),
    );
    return `\n${tableLines(rows).join("\n")}\n`;
  }).replaceAll("|===", "| ===");
}

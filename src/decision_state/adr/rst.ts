// reStructuredText as Markdown: titles, fields, tables, literal blocks, directives and links. The rest reads alike.
import { tableLines } from "../rules/markdown.ts";

const ADORNMENT = /^([!-/:-@[-`{-~])\1{1,}\s*$/;
const DIRECTIVE = /^\.\. +([\w:-]+):: *(.*)/;
const TARGET = /^\.\. _`?([^`:\n]+)`?: +(\S+)$/gm;
const SIMPLE_TABLE_BORDER = /^=+( +=+)+\s*$/;
const CODE_DIRECTIVE = /^(code|code-block|sourcecode|parsed-literal|math|mermaid|uml|graphviz)$/;
/** Directives that hold no text of the record's own. */
const LAYOUT_DIRECTIVE = /^(contents|toctree|index|include|raw|sectnum|highlight|image)$/;
const INLINE = /``.+?``|(?::([\w:-]+):)?`([^`<]*?)\s*(?:<([^`>]+)>)?`(_{0,2})/g;

export function rstToMarkdown(text: string): string {
  const targets = new Map([...text.matchAll(TARGET)].map(([, name = "", url = ""]) => [name.toLowerCase(), url]));
  const inline = (line: string): string =>
    line.replace(INLINE, (found, role?: string, label?: string, target?: string, link?: string) => {
      if (label === undefined) return /^``[^`]+``$/.test(found) ? found.slice(1, -1) : found;
      if (role === "doc") return `[${label || target}](${target ?? label}.rst)`;
      if (!link) return `\`${label}\``;
      const url = target ?? targets.get(label.toLowerCase());
      return url ? `[${label || url}](${url})` : label;
    });
  return convert(text.replaceAll("\t", "        ").split("\n"), [], inline).join("\n");
}

/** `styles` are the ways in which titles have been adorned so far. Each new one is a level deeper. */
function convert(lines: string[], styles: string[], inline: (line: string) => string): string[] {
  const out: string[] = [];
  for (let at = 0; at < lines.length;) {
    const [line = "", next = "", third = ""] = lines.slice(at, at + 3);
    const [text, indent] = [line.trim(), indentOf(line)];
    const take = (belongs: (line: string) => boolean): string[] => {
      const start = at;
      while (at < lines.length && belongs(lines[at] ?? "")) at++;
      return lines.slice(start, at);
    };
    const takeIndented = (): string[] => dedent(take((other) => other.trim() === "" || indentOf(other) > indent));
    const emit = (block: string[]): void => block.forEach((row) => out.push(row && " ".repeat(indent) + row));

    const isOverlined = ADORNMENT.test(line) && next.trim() !== "" && ADORNMENT.test(third);
    if (isOverlined || (/^\S/.test(line) && !ADORNMENT.test(line) && ADORNMENT.test(next) && next.trim() !== "::")) {
      const style = isOverlined ? `over ${line[0]}` : `${next[0]}`;
      if (!styles.includes(style)) styles.push(style);
      out.push(`${"#".repeat(Math.min(6, styles.indexOf(style) + 1))} ${inline((isOverlined ? next : line).trim())}`);
      at += isOverlined ? 3 : 2;
    } else if (/^\+[-=+]+\+$/.test(text) || SIMPLE_TABLE_BORDER.test(text)) {
      const rows = take((other) => other.trim() !== "").map((row) => row.trim()).filter((row) => /[^-=+ ]/.test(row));
      const cells = rows.map((row) => row.startsWith("|") ? row.slice(1, -1).split("|") : row.split(/ {2,}/));
      emit(tableLines(cells).map(inline));
    } else if (/^\.\.( |$)/.test(text)) {
      at++;
      const [, name = "", argument = ""] = DIRECTIVE.exec(text) ?? [];
      const body = takeIndented();
      while (/^:[\w-]+:( |$)/.test(body[0] ?? "")) body.shift();
      if (CODE_DIRECTIVE.test(name)) emit(fenced(body, argument));
      else if (name === "list-table") emit(tableLines(listTableRows(body)).map(inline));
      else if (name && !LAYOUT_DIRECTIVE.test(name)) {
        emit([`**${name}:** ${inline(argument)}`.trim(), ...convert(body, styles, inline)]);
      } else if (text.startsWith(".. [")) emit([text.slice(3), ...body]);
      out.push("");
    } else if (text.endsWith("::")) {
      at++;
      out.push(inline(line.replace(/(^|\s)::\s*$/, "").replace(/::\s*$/, ":")), "");
      emit([...fenced(takeIndented(), ""), ""]);
    } else {
      at++;
      out.push(inline(line.replace(/^(\s*):([^:`]+):(?= |$)/, "$1- $2:").replace(/^(\s*)#\. /, "$11. ")));
    }
  }
  return out;
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

function dedent(lines: string[]): string[] {
  const indent = lines.reduce((least, line) => line.trim() ? Math.min(least, indentOf(line)) : least, Infinity);
  return lines.map((line) => line.slice(indent));
}

function fenced(lines: string[], language: string): string[] {
  const code = lines.join("\n").replace(/^\n+/, "").trimEnd();
  const fence = code.includes("```") ? "~~~~" : "```";
  return code ? [fence + language, ...code.split("\n"), fence] : [];
}

/** Each row starts with `* -`, and each further cell with `-`. */
function listTableRows(lines: string[]): string[][] {
  return lines.join("\n").split(/^\* +- ?/m).slice(1).map((row) => row.split(/^ {2,4}-(?: |$)/m));
}

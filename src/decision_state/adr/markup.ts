// AsciiDoc and reStructuredText are turned into Markdown, which is what is parsed, stored and shown.
import { extname } from "node:path";
import downdoc from "downdoc";
import { ownValue } from "../../shared/values.ts";
import { rstToMarkdown } from "./rst.ts";
import { partNamed } from "./wording.ts";

export type Markup = "markdown" | "asciidoc" | "rst";

const MARKUPS: Record<string, Markup> = {
  ".md": "markdown",
  ".markdown": "markdown",
  ".mdx": "markdown",
  ".adoc": "asciidoc",
  ".asciidoc": "asciidoc",
  ".rst": "rst",
};

/** The converters take time that is quadratic in a line's length, so a very long one is broken, at a space if it has one. */
const LONG_LINE = /.{1001,}/g;
const ATTRIBUTE = /^:(?:page-|adr-|rev(?=date))?([\w-]+): +(.+)$/gm;
/** Follows the title and the author, as in `v1.0, 2024-03-01`. */
const REVISION_LINE = /^= .*\n[^:\n].*\n(?:v?[\d.]+, )?(\d{4}-\d\d-\d\d)/m;

export function markupOf(path: string): Markup | undefined {
  return ownValue(MARKUPS, extname(path).toLowerCase());
}

export function toMarkdown(text: string, markup: Markup): string {
  if (markup === "markdown") return text;
  const wrapped = text.replace(LONG_LINE, (line) => line.match(/.{1,999}(?: |$)|.{1000}/gu)?.join("\n") ?? line);
  return markup === "rst" ? rstToMarkdown(wrapped) : asciidocToMarkdown(wrapped);
}

/** The converter drops the document's header, so the status and date in it are put back as a list. */
function asciidocToMarkdown(text: string): string {
  const [header = ""] = text.split(/^==+ /m, 1);
  const facts = [...header.matchAll(ATTRIBUTE)].filter(([, name = ""]) => partNamed(name))
    .map(([, name, value]) => `- ${name}: ${value}\n`);
  const revised = REVISION_LINE.exec(header)?.[1];
  if (revised) facts.push(`- date: ${revised}\n`);
  // Straight under the title, a line such as "Status: Accepted" would be dropped as the author's.
  const markdown: string = downdoc(text.replace(/^(= .*\n)(?=[^:\n][^<\n]*:)/m, "$1\n"));
  return facts.length === 0 ? markdown : markdown.replace(/^(# .*\n?)?/, (title) => `${title}\n${facts.join("")}\n`);
}

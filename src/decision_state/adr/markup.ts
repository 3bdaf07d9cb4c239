// AsciiDoc and reStructuredText are turned into Markdown, which is what is parsed, stored and shown.
import { extname } from "node:path";
import { ownValue } from "../../shared/values.ts";
import { asciidocToMarkdown } from "./asciidoc.ts";
import { rstToMarkdown } from "./rst.ts";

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

export function markupOf(path: string): Markup | undefined {
  return ownValue(MARKUPS, extname(path).toLowerCase());
}

export function toMarkdown(text: string, markup: Markup): string {
  if (markup === "markdown") return text;
  const wrapped = text.replace(LONG_LINE, (line) => line.match(/.{1,999}(?: |$)|.{1000}/gu)?.join("\n") ?? line);
  return markup === "rst" ? rstToMarkdown(wrapped) : asciidocToMarkdown(wrapped);
}

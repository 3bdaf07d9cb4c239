// Chooses a parser by a file's name, and loads it on first use.
import type { Parser, SyntaxNode } from "@lezer/common";

export type Language = "javascript" | "typescript" | "python" | "go" | "rust";

/** A file on both sides of a change. A side is undefined where the file does not exist. */
export interface FileChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

export interface Range {
  from: number;
  to: number;
}

/** Replaces a range of a text. */
export interface Edit extends Range {
  insert: string;
}

export interface ParsedFile {
  language: Language;
  text: string;
  root: SyntaxNode;
}

async function javascript(dialect: string): Promise<Parser> {
  return (await import("@lezer/javascript")).parser.configure({ dialect });
}

async function rust(): Promise<Parser> {
  return (await import("@lezer/rust")).parser;
}

const PARSERS: ReadonlyArray<[name: RegExp, language: Language, load: () => Promise<Parser>]> = [
  [/\.([cm]?js|jsx)$/, "javascript", () => javascript("jsx")],
  [/\.[cm]?ts$/, "typescript", () => javascript("ts")],
  [/\.tsx$/, "typescript", () => javascript("ts jsx")],
  [/\.py$/, "python", async () => (await import("@lezer/python")).parser],
  [/\.go$/, "go", async () => (await import("@lezer/go")).parser],
  [/\.rs$/, "rust", rust],
];

/** Undefined for a language that has no parser here. */
export async function parse(path: string, text: string): Promise<ParsedFile | undefined> {
  const [, language, load] = PARSERS.find(([name]) => name.test(path)) ?? [];
  return language && load && parseWith(await load(), language, text);
}

export async function parseRust(text: string): Promise<ParsedFile> {
  return parseWith(await rust(), "rust", text);
}

function parseWith(parser: Parser, language: Language, text: string): ParsedFile {
  // The grammars know no byte order mark. A line break in its place keeps every offset.
  return { language, text, root: parser.parse(text.replace(/^\uFEFF/, "\n")).topNode };
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export function textOf({ text }: ParsedFile, range: Range | null | undefined): string {
  return range ? text.slice(range.from, range.to) : "";
}

export function isComment(node: SyntaxNode): boolean {
  return node.name.endsWith("Comment");
}

/**
 * Applies edits that do not overlap. Insertions at one offset keep their order.
 *
 * @example
 * ```ts
 * applyEdits("a + b", [{ from: 2, to: 3, insert: "-" }]); // "a - b"
 * ```
 */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = "";
  let done = 0;
  for (const { from, to, insert } of edits.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    result += text.slice(done, from) + insert;
    done = to;
  }
  return result + text.slice(done);
}

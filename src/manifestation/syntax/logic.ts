// The part of a source file whose change a test could notice.
import type { SyntaxNode } from "@lezer/common";
import { inlineTests } from "./inline_tests.ts";
import { applyEdits, childrenOf, parse, type Range } from "./parse.ts";
import { isProseNode } from "./prose.ts";

const IMPORT = /^(ImportDeclaration|ImportStatement|ImportDecl|UseDeclaration)$/;

/**
 * Replaces a file's comments, docstrings, imports and inline tests with spaces, so that each line keeps its number.
 *
 * @example
 * ```ts
 * await logicOf("a.py", "import os\nx = 1 # m"); // "         \nx = 1    "
 * ```
 */
export async function logicOf(path: string, text: string): Promise<string> {
  const file = await parse(path, text);
  if (!file) return text;
  const find = (node: SyntaxNode): Range[] =>
    IMPORT.test(node.name) || isProseNode(file, node) ? [node] : childrenOf(node).flatMap(find);
  return blank(blank(text, find(file.root)), inlineTests(file));
}

function blank(text: string, ranges: readonly Range[]): string {
  return applyEdits(
    text,
    ranges.map(({ from, to }) => ({ from, to, insert: text.slice(from, to).replace(/./g, " ") })),
  );
}

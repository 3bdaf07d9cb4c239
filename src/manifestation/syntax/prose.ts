// Tells code from comments, layout and documentation.
import type { SyntaxNode } from "@lezer/common";
import { childrenOf, type FileChange, isComment, parse, type ParsedFile, textOf } from "./parse.ts";

const PROSE_FILES: readonly RegExp[] = [
  /\.(md|mdx|markdown|rst|adoc|asciidoc)$/i,
  /(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CHANGELOG|CHANGES|HISTORY|NEWS)(-[A-Z\d]+)?(\.txt)?$/,
  /(^|\/)docs?\/(.*\/)?(?!requirements|constraints|CMakeLists)[^/]+\.(txt|png|jpe?g|gif|svg|webp|pdf)$/i,
];

/** Comments that a compiler, a shell or a test runner acts on. */
const DIRECTIVE =
  /^(#!\/|#.*\bcoding[:=]|\/\/(go:|export | ?\+build)|\/\/\/ *<reference)|@(jsx\w*|(jest|vitest)-environment)\b/;

/** Nodes in which white space is content. */
const VERBATIM = /String$|^(Char|Rune|RegExp|JSXText|JSXAttributeValue)$/;

/**
 * Whether a file is documentation, by its name.
 *
 * @example
 * ```ts
 * isProse("docs/install.md"); // true
 * isProse("requirements.txt"); // false
 * ```
 */
export function isProse(path: string): boolean {
  return PROSE_FILES.some((pattern) => pattern.test(path));
}

/**
 * Whether a change touches only documentation, comments, docstrings and layout. In a language that has no parser here,
 * every change counts as code.
 *
 * @example
 * ```ts
 * await changesOnlyProse({ path: "a.py", before: "x = 1\n", after: "x = 1  # metres\n" }); // true
 * ```
 */
export async function changesOnlyProse({ path, before, after }: FileChange): Promise<boolean> {
  if (isProse(path) || before === after) return true;
  // Even an empty file can change what a program does, as `__init__.py` does.
  if (before === undefined || after === undefined) return false;
  const [old, current] = await Promise.all([parse(path, before), parse(path, after)]);
  return old !== undefined && current !== undefined && codeOf(old) === codeOf(current);
}

/** A file's tokens and their nesting, in a form that is equal for files that differ only in comments and layout. */
export function codeOf(file: ParsedFile): string {
  const write = (node: SyntaxNode): string => {
    if (isProseNode(file, node)) return "";
    // An error node holds text that the parser could not read, so its white space may matter too.
    if (VERBATIM.test(node.name) || node.type.isError) return textOf(file, node).replaceAll("\r\n", "\n");
    const between = (from: number, to: number): string => textOf(file, { from, to }).replace(/\s/g, "");
    let code = "";
    let done = node.from;
    for (const child of childrenOf(node)) {
      code += between(done, child.from) + write(child);
      done = child.to;
    }
    return `${node.name}(${code}${between(done, node.to)})`;
  };
  return write(file.root);
}

export function isProseNode(file: ParsedFile, node: SyntaxNode): boolean {
  if (isComment(node)) return !DIRECTIVE.test(textOf(file, node)) && !isCgoPreamble(file, node);
  return file.language === "python" && node.name === "ExpressionStatement" &&
    childrenOf(node).every((child) => child.name === "String");
}

/** Go compiles the comment before `import "C"` as C. */
function isCgoPreamble(file: ParsedFile, comment: SyntaxNode): boolean {
  if (file.language !== "go") return false;
  let next = comment.nextSibling;
  while (next && isComment(next)) next = next.nextSibling;
  return next?.name === "ImportDecl" && textOf(file, next).includes('"C"');
}

// Makes a function return a default value at once. The old body stays behind the return, because Go refuses unused
// imports, Rust can be told to, and a `yield` in it makes a Python function a generator.
import type { SyntaxNode } from "@lezer/common";
import { childrenOf, type Edit, isComment, type Language, type ParsedFile, textOf } from "./parse.ts";

type Rule = (file: ParsedFile, node: SyntaxNode, body: SyntaxNode) => Edit | undefined;

const RULES: Readonly<Record<Language, Rule>> = { javascript, typescript: javascript, python, go, rust };

/** Undefined for a declaration that has no body. */
export function returnDefault(file: ParsedFile, node: SyntaxNode): Edit | undefined {
  const body = node.name === "ArrowFunction" ? node.lastChild : node.getChild("Block") ?? node.getChild("Body");
  return body ? RULES[file.language](file, node, body) : undefined;
}

function insertion(at: number, insert: string): Edit {
  return { from: at, to: at, insert };
}

function javascript(file: ParsedFile, _node: SyntaxNode, body: SyntaxNode): Edit {
  const value = file.language === "typescript" ? "undefined as never" : "undefined";
  // The type checker stops narrowing in code that it knows to be unreachable, so the condition is not a constant.
  if (body.name !== "Block") return insertion(body.from, `Boolean(1) ? ${value} : `);
  const callsSuper = childrenOf(body).find((statement) => /^super\s*\(/.test(textOf(file, statement)));
  return insertion(callsSuper?.to ?? body.from + 1, `; if (Boolean(1)) return ${value};`);
}

function python(file: ParsedFile, node: SyntaxNode, body: SyntaxNode): Edit | undefined {
  const statements = childrenOf(body).filter((child) => child.name !== ":" && !isComment(child));
  // A docstring stays first, since it may hold doctests.
  const firstAction = statements.find((statement) => !/^([rR]?["']|\.\.\.$)/.test(textOf(file, statement)));
  // In a class or under a decorator, a body that does nothing only declares a type.
  const first = firstAction ?? (node.parent?.type.isTop ? statements.at(-1) : undefined);
  if (!first) return undefined;
  const indent = file.text.slice(file.text.lastIndexOf("\n", first.from) + 1, first.from);
  return insertion(first.from, indent.trim() ? "return; " : `return\n${indent}`);
}

function go(file: ParsedFile, _node: SyntaxNode, body: SyntaxNode): Edit {
  const last = body.prevSibling;
  const hasResults = last?.name !== "Parameters" || last.prevSibling?.name === "Parameters";
  const results = !hasResults || !last ? [] : last.name === "Parameters" ? last.getChildren("Parameter") : [last];
  const areNamed = results.some((result) => result.name === "Parameter" && result.getChild("DefName"));
  const values = areNamed ? [] : results.map((type) => `*new(${textOf(file, type)})`);
  return insertion(body.from + 1, ` if true { return ${values.join(", ")} };`);
}

function rust(file: ParsedFile, node: SyntaxNode, body: SyntaxNode): Edit {
  const type = textOf(file, node.getChild("->")?.nextSibling);
  const value = /^(\w+::)*\w*Result\b/.test(type) ? "Ok(Default::default())" : "Default::default()";
  return insertion(body.from + 1, ` if true { return ${value}; }`);
}

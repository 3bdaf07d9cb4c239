// Finds a file's named functions, and the classes and modules around them.
import type { SyntaxNode } from "@lezer/common";
import { returnDefault } from "./default_body.ts";
import { inlineTests } from "./inline_tests.ts";
import { childrenOf, type Edit, type FileChange, parse, type ParsedFile, type Range, textOf } from "./parse.ts";

/** A function, or something that holds functions. Its range takes in its decorators, attributes and `export`. */
export interface Definition extends Range {
  /** With the names around it, such as `Cart.total`. */
  name: string;
  /** Where its own name is. */
  at: number;
  /** For a function: the edit that makes it return a default value at once. */
  defaultBody?: Edit;
}

const FUNCTIONS: ReadonlySet<string> = new Set([
  ...["FunctionDeclaration", "FunctionExpression", "ArrowFunction", "MethodDeclaration", "Property"],
  ...["FunctionDefinition", "FunctionDecl", "MethodDecl", "FunctionItem"],
]);

const SCOPES: ReadonlySet<string> = new Set([
  "ClassDeclaration",
  "ClassDefinition",
  "ImplItem",
  "TraitItem",
  "ModItem",
]);

/** Nodes that give a name to the anonymous function after their `=` or `:`. */
const BINDINGS = /^(VariableDeclaration|PropertyDeclaration|Property|AssignmentExpression)$/;

const WRAPPERS = /^(ExportDeclaration|DecoratedStatement|AttributeItem|ExpressionStatement)$/;

const NAME = /^(VariableDefinition|(Private)?PropertyDefinition|VariableName|DefName|FieldName|BoundIdentifier)$/;

/**
 * A file's definitions, each before those inside it. Inline tests are left out.
 *
 * @example
 * ```ts
 * (await definitions("a.py", "class A:\n  def f(self): pass\n")).map(({ name }) => name); // ["A", "A.f"]
 * ```
 */
export async function definitions(path: string, text: string): Promise<Definition[]> {
  const file = await parse(path, text);
  if (!file) return [];
  const tests = inlineTests(file);
  const find = (node: SyntaxNode, prefix: string): Definition[] => {
    if (tests.some((test) => contains(test, node))) return [];
    const found = definitionOf(file, node, prefix);
    const inner = childrenOf(node).flatMap((child) => find(child, found ? `${found.name}.` : prefix));
    return found && (found.defaultBody || inner.length > 0) ? [found, ...inner] : inner;
  };
  return find(file.root, "");
}

/**
 * The definitions whose names are new, apart from those inside a new function.
 *
 * @example
 * ```ts
 * const added = await addedDefinitions({ path: "a.js", before: "", after: "const f = () => 1;" });
 * added.map(({ name }) => name); // ["f"]
 * ```
 */
export async function addedDefinitions({ path, before = "", after = "" }: FileChange): Promise<Definition[]> {
  const oldNames = new Set((await definitions(path, before)).map(({ name }) => name));
  const added = (await definitions(path, after)).filter(({ name }) => !oldNames.has(name));
  return added.filter((inner) =>
    !added.some((outer) => outer !== inner && outer.defaultBody && contains(outer, inner))
  );
}

/**
 * The name of the innermost of these definitions around an offset.
 *
 * @example
 * ```ts
 * nameAt(await definitions("a.js", "function f() { g() }"), 15); // "f"
 * ```
 */
export function nameAt(all: readonly Definition[], offset: number): string | undefined {
  return all.findLast(({ from, to }) => from <= offset && offset < to)?.name;
}

function contains(outer: Range, inner: Range): boolean {
  return outer.from <= inner.from && inner.to <= outer.to;
}

function definitionOf(file: ParsedFile, node: SyntaxNode, prefix: string): Definition | undefined {
  const defaultBody = FUNCTIONS.has(node.name) ? returnDefault(file, node) : undefined;
  if (!defaultBody && !SCOPES.has(node.name)) return undefined;
  const isValue = ["ArrowFunction", "FunctionExpression"].includes(node.name);
  const binding = isValue && node.parent && BINDINGS.test(node.parent.name) ? node.parent : undefined;
  const name = binding ? node.prevSibling?.prevSibling : nameNode(node);
  if (!name) return undefined;
  const own = binding ?? node;
  const { from, to } = own.parent && WRAPPERS.test(own.parent.name) ? own.parent : own;
  const label = textOf(file, name.name === "TypeAnnotation" ? name.prevSibling : name).replace(/<[^]*/, "");
  return { name: prefix + receiverOf(file, node) + label, from, to, at: name.from, defaultBody };
}

function nameNode(node: SyntaxNode): SyntaxNode | null | undefined {
  if (node.name === "ImplItem") return node.getChildren("Type").at(-1);
  if (node.name === "TraitItem") return node.getChild("TypeIdentifier");
  const own = node.name === "ArrowFunction" ? undefined : childrenOf(node).find(({ name }) => NAME.test(name));
  return own ?? node.parent?.getChild("default");
}

/** `Cart.` for Go's `func (c *Cart) Total()`. */
function receiverOf(file: ParsedFile, node: SyntaxNode): string {
  if (node.name !== "MethodDecl") return "";
  return `${textOf(file, node.getChild("Parameters")).match(/(\w+)(\[.*\])?\s*\)$/)?.[1] ?? ""}.`;
}

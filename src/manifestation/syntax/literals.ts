// Finds the numbers and strings that a file spells out.
import type { SyntaxNode } from "@lezer/common";
import { inlineTests } from "./inline_tests.ts";
import { childrenOf, parse, type ParsedFile, textOf } from "./parse.ts";

export interface Literal {
  /** A number as written, or a string's content in double quotes. */
  value: string;
  at: number;
  /** The innermost argument list, array or tuple around it. Literals of one list share this object. */
  list?: List;
  inInlineTest: boolean;
}

interface List {
  /** 0 for an argument list, 1 for an array or tuple, 2 for one inside that, such as the row of a table. */
  depth: number;
  /** The function to which it is passed, without the object or module before it. */
  callee?: string;
}

const NUMBER = /^(Number|Integer|Float)$/;
const STRING = /^(String|RawString|Char|Rune)$/;
const ARGUMENTS = /^(ArgList|Arguments|ParenthesizedTokens)$/;
const LIST = /^(ArrayExpression|ObjectExpression|TupleExpression|LiteralValue|BracketedTokens)$/;

/**
 * A file's number and string literals, in order.
 *
 * @example
 * ```ts
 * (await literals("a.py", "f(-2, 'x')")).map(({ value }) => value); // ["-2", '"x"']
 * ```
 */
export async function literals(path: string, text: string): Promise<Literal[]> {
  const file = await parse(path, text);
  if (!file) return [];
  const tests = inlineTests(file);
  const find = (node: SyntaxNode, list?: List): Literal[] => {
    const value = valueOf(file, node);
    const at = node.from;
    if (value) return [{ value, at, list, inInlineTest: tests.some(({ from, to }) => from <= at && at < to) }];
    const inner = listAt(file, node, list);
    return childrenOf(node).flatMap((child) => find(child, inner));
  };
  return find(file.root);
}

/** The list that a node's children are in. */
function listAt(file: ParsedFile, node: SyntaxNode, around: List | undefined): List | undefined {
  if (ARGUMENTS.test(node.name)) return { depth: 0, callee: textOf(file, node.prevSibling).match(/\w+$/)?.[0] };
  if (LIST.test(node.name)) return { depth: (around?.depth ?? 0) + 1, callee: around?.callee };
  return ["Block", "Body"].includes(node.name) ? undefined : around;
}

function valueOf(file: ParsedFile, node: SyntaxNode): string | undefined {
  if (NUMBER.test(node.name)) return (file.text[node.from - 1] === "-" ? "-" : "") + textOf(file, node);
  return STRING.test(node.name) ? `"${textOf(file, node).replace(/^\w*#*["'`]+|["'`]+#*$/g, "")}"` : undefined;
}

// Rust keeps unit tests in the source file that they test. This separates the two, and joins them again.
import { posix } from "node:path";
import type { SyntaxNode } from "@lezer/common";
import {
  applyEdits,
  childrenOf,
  type Edit,
  type FileChange,
  isComment,
  type ParsedFile,
  parseRust,
  type Range,
  textOf,
} from "./parse.ts";
import { codeOf } from "./prose.ts";

/** A declaration, with its attributes and doc comments. */
interface Item extends Range {
  /** The text before its body, by which it is found in another version of the file. */
  header: string;
  isTest: boolean;
  /** What a `mod`, `impl` or `trait` holds. */
  body?: Body;
}

interface Body {
  items: Item[];
  /** Where another item can be appended. */
  end: number;
}

/** Matched without white space: `#[cfg(test)]`, `#[cfg(all(unix, test))]`, `#[test]`, `#[tokio::test]` and the like. */
const TEST_ATTRIBUTE =
  /^#!?\[(cfg\((test|all\((([^()]|\([^()]*\))*,)?test(,.*)?\))\)\]|(\w+::)*(test|rstest|test_case)\b)/;

/**
 * Whether a file's language puts tests in source files.
 *
 * @example
 * ```ts
 * mayHoldInlineTests("src/lib.rs"); // true
 * ```
 */
export function mayHoldInlineTests(path: string): boolean {
  return path.endsWith(".rs");
}

/**
 * Separates a Rust file's tests from the rest. `tests` is empty if it has none.
 *
 * @example
 * ```ts
 * await splitInlineTests("fn a() {}\n#[test] fn t() {}"); // { source: "fn a() {}\n", tests: "#[test] fn t() {}" }
 * ```
 */
export async function splitInlineTests(text: string): Promise<{ source: string; tests: string }> {
  const file = await parseRust(text);
  const tests = inlineTests(file);
  return { source: applyEdits(text, tests.map(removal)), tests: tests.map((test) => textOf(file, test)).join("\n") };
}

/**
 * Says which parts of a file differ. In Rust, comments and layout are left out. Any other file is all source.
 *
 * @example
 * ```ts
 * await compareInlineTests({ path: "a.rs", before: "fn a() {}", after: "fn a() {} #[test] fn t() {}" });
 * // { testsChanged: true, sourceChanged: false }
 * ```
 */
export async function compareInlineTests(
  { path, before, after }: FileChange,
): Promise<{ testsChanged: boolean; sourceChanged: boolean }> {
  if (!mayHoldInlineTests(path)) return { testsChanged: false, sourceChanged: before !== after };
  const [old, current] = await Promise.all([splitInlineTests(before ?? ""), splitInlineTests(after ?? "")]);
  const differs = async (part: "source" | "tests"): Promise<boolean> =>
    codeOf(await parseRust(old[part])) !== codeOf(await parseRust(current[part]));
  return { testsChanged: await differs("tests"), sourceChanged: await differs("source") };
}

/**
 * Takes two versions of a Rust file, and gives the source of one with the tests of the other.
 *
 * @example
 * ```ts
 * await graftInlineTests({ source: "fn a() {}\n", tests: "fn b() {}\n#[test] fn t() {}\n" });
 * // "fn a() {}\n\n#[test] fn t() {}\n"
 * ```
 */
export async function graftInlineTests({ source, tests }: { source: string; tests: string }): Promise<string> {
  const target = await parseRust((await splitInlineTests(source)).source);
  const donor = await parseRust(tests);
  return applyEdits(target.text, insertions(donor, bodyOf(donor, donor.root), bodyOf(target, target.root)));
}

/**
 * The files and folders (ending in `/`) that a Rust file declares as test modules with `#[cfg(test)] mod name;`.
 *
 * @example
 * ```ts
 * await testModuleFiles("src/a.rs", "#[cfg(test)] mod tests;"); // ["src/a/tests.rs", "src/a/tests/"]
 * ```
 */
export async function testModuleFiles(path: string, text: string): Promise<string[]> {
  const file = await parseRust(text);
  const { dir, name } = posix.parse(path);
  const folder = ["lib", "main", "mod"].includes(name) ? dir : posix.join(dir, name);
  return bodyOf(file, file.root).items.filter(({ isTest }) => isTest).flatMap((item) => {
    const module = item.header.match(/\bmod (\w+)$/)?.[1];
    const declaration = textOf(file, item);
    if (!module || !declaration.endsWith(";")) return [];
    const explicit = declaration.match(/#\[path\s*=\s*"([^"]+)"/)?.[1];
    return explicit ? [posix.join(dir, explicit)] : [".rs", "/"].map((end) => posix.join(folder, module) + end);
  });
}

/** Where a file's inline tests are. */
export function inlineTests(file: ParsedFile): Range[] {
  return file.language === "rust" ? testsIn(bodyOf(file, file.root)) : [];
}

function testsIn({ items }: Body): Item[] {
  return items.flatMap((item) => item.isTest ? [item] : item.body ? testsIn(item.body) : []);
}

function removal({ from, to }: Range): Edit {
  return { from, to, insert: "" };
}

/** A test goes before the item that it preceded, since a macro must be declared before its use. */
function insertions(donor: ParsedFile, from: Body, into: Body): Edit[] {
  const edits: Edit[] = [];
  const unmatched = [...into.items];
  let waiting = "";
  for (const item of from.items) {
    const index = item.isTest ? -1 : unmatched.findIndex(({ header }) => header === item.header);
    const [twin] = index < 0 ? [] : unmatched.splice(index, 1);
    if (!twin) {
      waiting += testsOnly(donor, item);
      continue;
    }
    edits.push({ from: twin.from, to: twin.from, insert: waiting });
    waiting = "";
    if (item.body && twin.body) edits.push(...insertions(donor, item.body, twin.body));
    else waiting = testsOnly(donor, item);
  }
  return [...edits, { from: into.end, to: into.end, insert: waiting && `\n${waiting}` }];
}

/** An item's tests, inside the modules that hold them. */
function testsOnly(file: ParsedFile, item: Item): string {
  if (item.isTest) return `${textOf(file, item)}\n`;
  const inner = item.body?.items.map((child) => testsOnly(file, child)).join("");
  return inner ? `${item.header} {\n${inner}}\n` : "";
}

function bodyOf(file: ParsedFile, list: SyntaxNode): Body {
  const items: Item[] = [];
  let docsFrom: number | undefined;
  for (const node of childrenOf(list)) {
    if (isComment(node)) {
      if (/^\/(\/\/|\*\*)/.test(textOf(file, node))) docsFrom ??= node.from;
    } else if (node.name === "InnerAttribute") {
      if (list.type.isTop && isTestAttribute(file, node)) {
        return { items: [{ from: 0, to: file.text.length, header: "", isTest: true }], end: file.text.length };
      }
    } else if (!["{", "}"].includes(node.name)) {
      items.push(itemOf(file, node, docsFrom ?? node.from));
      docsFrom = undefined;
    }
  }
  return { items, end: list.type.isTop ? file.text.length : list.to - 1 };
}

function itemOf(file: ParsedFile, node: SyntaxNode, from: number): Item {
  const declaration = node.name === "AttributeItem" ? node.lastChild ?? node : node;
  const list = declaration.getChild("DeclarationList");
  const text = textOf(file, declaration);
  const attributes = [...node.getChildren("Attribute"), ...list?.getChildren("InnerAttribute") ?? []];
  // Macros such as `proptest!` hold whole tests.
  const isTestMacro = /^[\w:]+!\s*[{([]/.test(text) && text.includes("#[test]");
  return {
    from,
    to: node.to,
    header: text.replace(/[{;][^]*/, "").replace(/\/\/.*/g, "").replace(/\s+/g, " ").trim(),
    isTest: isTestMacro || attributes.some((attribute) => isTestAttribute(file, attribute)),
    body: list ? bodyOf(file, list) : undefined,
  };
}

function isTestAttribute(file: ParsedFile, attribute: SyntaxNode): boolean {
  return TEST_ATTRIBUTE.test(textOf(file, attribute).replace(/\s/g, ""));
}

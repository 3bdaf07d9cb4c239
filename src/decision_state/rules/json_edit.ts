// Changes a JSON file that people may have edited. All that is not changed keeps its text: layout, line endings,
// repeated keys, and numbers too long for JavaScript. jsonc-parser's own `modify` reformats the lines that it touches.
import { type Node, parseTree } from "jsonc-parser";
import { ToolError } from "../../shared/errors.ts";
import { canonicalJson, isObject, type JsonObject, ownValue, quote, sameValue } from "../../shared/values.ts";

/** One item or property of the edited list or object, with the place that it had. */
type Part = { text: string; was?: number };

/**
 * `text`, which must hold a JSON object, changed so that it holds `wanted`.
 *
 * @throws {ToolError} `DUPLICATE_KEY`, naming `path`, if a key that has to change appears twice.
 */
export function editJson(text: string, wanted: JsonObject, path: string): string {
  const root = parseTree(text.replace(/^\ufeff/, " "));
  if (!root) throw new Error(`${path} holds no JSON.`);
  const indent = /\n([ \t]+)\S/.exec(text)?.[1] ?? "";
  const endOf = (node: Node): number => node.offset + node.length;
  const textOf = (node: Node): string => text.slice(node.offset, endOf(node));
  const valueOf = (node: Node): unknown => JSON.parse(textOf(node));

  /** `margin` is the line break and indentation before the value's line, or has no line break in a one-line layout. */
  function written(value: unknown, margin: string): string {
    return margin.includes("\n") ? JSON.stringify(value, null, indent).replaceAll("\n", margin) : JSON.stringify(value);
  }

  function edited(node: Node, value: unknown, margin: string): string {
    if (sameValue(valueOf(node), value)) return textOf(node);
    const children = node.children ?? [];
    const [first, last] = [children[0], children.at(-1)];
    if (!first || !last) return written(value, margin);
    const opening = text.slice(node.offset, first.offset);
    const inner = /(\r?\n)?[ \t]*$/.exec(opening)?.[0] ?? "";
    const parts = node.type === "array"
      ? Array.isArray(value) && itemsOf(children, value, inner)
      : isObject(value) && propertiesOf(children, value, inner);
    if (!parts || parts.length === 0) return written(value, margin);
    const gapBefore = (at = 0): string | undefined => {
      const [left, right] = [children[at - 1], children[at]];
      return left && right && text.slice(endOf(left), right.offset);
    };
    const joined = parts.map((part, at) =>
      (at === 0 ? "" : gapBefore(part.was) ?? gapBefore(1) ?? `,${inner}`) + part.text
    );
    return opening + joined.join("") + text.slice(endOf(last), endOf(node));
  }

  function itemsOf(nodes: Node[], items: unknown[], margin: string): Part[] {
    const unused = Map.groupBy(nodes.entries(), ([, node]) => canonicalJson(valueOf(node)));
    return items.map((item) => {
      const [was, node] = unused.get(canonicalJson(item))?.shift() ?? [];
      return { was, text: node ? textOf(node) : written(item, margin) };
    });
  }

  function propertiesOf(nodes: Node[], object: JsonObject, margin: string): Part[] {
    const pairs = nodes.flatMap(({ children: [name, value] = [] }) => name && value ? { name, value } : []);
    const byKey = Map.groupBy(pairs, ({ name }) => String(name.value));
    const kept = pairs.flatMap(({ name, value }, was): Part[] => {
      const [next, sameKey] = [ownValue(object, name.value), byKey.get(name.value) ?? []];
      const label = text.slice(name.offset, value.offset);
      if (sameKey.length === 1) return next === undefined ? [] : [{ was, text: label + edited(value, next, margin) }];
      if (sameValue(valueOf(sameKey.at(-1)?.value ?? value), next)) return [{ was, text: label + textOf(value) }];
      const message = `${path} has the key ${
        quote(name.value)
      } more than once, so it was left alone. Merge them by hand.`;
      throw new ToolError("state_conflict", "DUPLICATE_KEY", message, { path, key: name.value });
    });
    const added = Object.keys(object).filter((key) => !byKey.has(key) && object[key] !== undefined)
      .map((key) => ({ text: `${JSON.stringify(key)}:${margin && " "}${written(object[key], margin)}` }));
    return [...kept, ...added];
  }

  return text.slice(0, root.offset) + edited(root, wanted, "") + text.slice(endOf(root));
}

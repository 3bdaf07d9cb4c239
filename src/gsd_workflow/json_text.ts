// Edits to one line of valid JSON that leave every other character alone. Parsing and writing it again would round
// large numbers and reorder keys.

interface Span {
  start: number;
  end: number;
}

/** Sets a member of the object at `path`. `value` is JSON text. */
export function withMember(json: string, path: readonly string[], key: string, value: string): string {
  const existing = memberOf(json, locate(json, path).start, key);
  if (!existing) return withNewMember(json, path, key, value);
  return json.slice(0, existing.start) + value + json.slice(existing.end);
}

/** As `withMember`, for a key that is known to be absent. It goes first, which saves finding the object's end. */
export function withNewMember(json: string, path: readonly string[], key: string, value: string): string {
  const inside = (soleObjectNamed(json, path.at(-1)) ?? locate(json, path).start) + 1;
  const comma = json[skipSpace(json, inside)] === "}" ? "" : ",";
  return `${json.slice(0, inside)}${JSON.stringify(key)}:${value}${comma}${json.slice(inside)}`;
}

/** Finds an object that is known to exist without walking the text, if nothing else in it could be its one-word name. */
function soleObjectNamed(json: string, name: string | undefined): number | undefined {
  if (name === undefined || json.includes("\\u")) return undefined;
  const quoted = `"${name}"`;
  const at = json.indexOf(quoted);
  const end = at + quoted.length;
  return at !== -1 && !json.includes(quoted, end - 1) && json.startsWith(":{", end) ? end + 1 : undefined;
}

/** Appends to the array at `path`. `item` is JSON text. */
export function withItem(json: string, path: readonly string[], item: string): string {
  const { start, end } = locate(json, path);
  const isEmpty = skipSpace(json, start + 1) === end - 1;
  return `${json.slice(0, end - 1)}${isEmpty ? "" : ","}${item}${json.slice(end - 1)}`;
}

function locate(json: string, path: readonly string[]): Span {
  let span = { start: skipSpace(json, 0), end: json.trimEnd().length };
  for (const key of path) {
    const member = memberOf(json, span.start, key);
    if (!member) throw new Error(`The message has no ${path.join(".")}.`);
    span = member;
  }
  return span;
}

/** Of two members with one name the last counts, as it does for `JSON.parse`. */
function memberOf(json: string, objectStart: number, key: string): Span | undefined {
  let found: Span | undefined;
  for (let at = skipSpace(json, objectStart + 1); json[at] === '"';) {
    const nameEnd = endOfString(json, at);
    const start = skipSpace(json, json.indexOf(":", nameEnd) + 1);
    const end = endOfValue(json, start);
    const name = json.slice(at + 1, nameEnd - 1);
    if ((name.includes("\\") ? JSON.parse(`"${name}"`) : name) === key) found = { start, end };
    at = skipSpace(json, end);
    if (json[at] === ",") at = skipSpace(json, at + 1);
  }
  return found;
}

function endOfValue(json: string, start: number): number {
  let depth = 0;
  for (let at = start;;) {
    const character = json[at];
    if (character === undefined || (depth === 0 && ",}] \t\r".includes(character))) return at;
    if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
    at = character === '"' ? endOfString(json, at) : at + 1;
  }
}

function endOfString(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1);; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
}

function skipSpace(json: string, from: number): number {
  let at = from;
  while (json.charCodeAt(at) <= 0x20) at++;
  return at;
}

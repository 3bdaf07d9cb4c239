// The little of Markdown's structure that reading a decision record needs: headings, lists and labelled values.
import { oneLine } from "../../shared/values.ts";
import { fencedLines } from "../rules/markdown.ts";
import { type Metadata, metadataKey } from "./front_matter.ts";

export interface Section {
  /** 0 for the text before the first heading. */
  level: number;
  heading: string;
  /** Up to the next heading. */
  text: string;
  /** With all its subsections. */
  readonly whole: string;
}

/** People leave out the space after the hashes, but "#12" and "#include" are no headings. */
const HASH_HEADING = /^ {0,3}(#{1,6})(?:\s+|(?=\d+\.|\p{Lu}))(\S[^]*)$/u;
const UNDERLINE = /^ {0,3}(=+|-{2,})\s*$/;
const BULLET = /^ ?(?:[-*+]|\d+[.)])\s+/;
/** A comment that is never closed matches to the end, or each later opening would search that far again. */
const CODE_OR_COMMENT = /^ {0,3}(```|~~~)[^]*?^ {0,3}\1|`[^`\n]+`|(?<!\\)<!--[^]*?(?:-->|(?![^]))/gm;

export function withoutComments(text: string): string {
  return text.replace(CODE_OR_COMMENT, (found) => found.startsWith("<!--") && found.endsWith("-->") ? "" : found);
}

export function sectionsOf(body: string): Section[] {
  const lines = body.split("\n");
  const fenced = fencedLines(lines);
  const starts = [{ level: 0, heading: "", at: 0, textAt: 0 }];
  lines.forEach((line, at) => {
    if (fenced[at]) return;
    const [, hashes, heading] = HASH_HEADING.exec(line) ?? [];
    const underline = UNDERLINE.exec(lines[at + 1] ?? "")?.[1];
    if (hashes && heading) {
      starts.push({ level: hashes.length, heading: oneLine(heading).replace(/ #+$/, ""), at, textAt: at + 1 });
    } else if (underline && /^[^\s>|=-]/.test(line) && !BULLET.test(line) && !lines[at - 1]?.trim()) {
      starts.push({ level: underline.startsWith("=") ? 1 : 2, heading: line.trim(), at, textAt: at + 2 });
    }
  });
  return starts.map(({ level, heading, textAt }, index) => {
    const upTo = (end?: { at: number }): string => lines.slice(textAt, end?.at).join("\n").trim();
    return {
      level,
      heading,
      text: upTo(starts[index + 1]),
      get whole(): string {
        return upTo(starts.find((other, at) => at > index && other.level <= level));
      },
    };
  });
}

/** The items of the outermost lists in `text`, each with its continuation lines. */
export function listItems(text: string): string[] {
  const items: string[][] = [];
  let open: string[] | undefined;
  let afterBlank = false;
  for (const line of text.split("\n")) {
    if (BULLET.test(line)) items.push(open = [line.replace(BULLET, "")]);
    else if (afterBlank && /^\S/.test(line)) open = undefined;
    else open?.push(line.replace(/^ {1,2}/, ""));
    afterBlank = line.trim() === "";
  }
  return items.map((lines) => lines.join("\n").trim()).filter(Boolean);
}

/** Values written as `Status: …` lines, in a list or not, or in a table of either orientation. The first counts. */
export function labelledValues(text: string): Metadata {
  const lines = text.split("\n");
  const pairs = lines.flatMap((line, at): [string, string][] => {
    const labelled = /^[\s>*+_-]*([a-z][a-z _-]{2,20}?)[*_\s]*[:：][*_]*(.*)/i.exec(line);
    if (labelled) return [[labelled[1] ?? "", labelled[2]?.trim() || valueBelow(lines, at)]];
    if (/^(\*\*|__)\w+\1\s*$/.test(line)) return [[line, valueBelow(lines, at)]];
    if (!line.includes("|") || isTableRule(line)) return [];
    const [first = "", second = "", ...more] = cellsOf(line);
    const isHeader = isTableRule(lines[at + 1]) &&
      (more.length > 0 || /^\W*(status|date|title|deciders|authors?)\W*$/i.test(second));
    if (!isHeader) return [[first, second]];
    return cellsOf(line).map((name, column) => [name, cellsOf(lines[at + 2])[column] ?? ""]);
  });
  return new Map(pairs.reverse().map(([name, value]) => [metadataKey(name.replace(/[*:`]|^_+|_+$/g, "")), value]));
}

function cellsOf(line: string = ""): string[] {
  return line.trim().replace(/^\||\|$/g, "").split(/(?<!\\)\|/).map((cell) => cell.trim());
}

function isTableRule(line: string = ""): boolean {
  return /^[\s|:-]+$/.test(line) && line.includes("|") && line.includes("-");
}

/** A label may stand alone, with its value on the next line. */
function valueBelow(lines: readonly string[], at: number): string {
  const next = lines.slice(at + 1, at + 3).find((line) => line.trim()) ?? "";
  return /^[^:[]*:/.test(next) ? "" : next.trim();
}

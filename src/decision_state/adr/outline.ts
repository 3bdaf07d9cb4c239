// A record's Markdown as sections, list items and labelled values.
import { Lexer, type MarkedToken, type Tokens } from "marked";
import { oneLine } from "../../shared/values.ts";
import { type Part, partNamed } from "./wording.ts";

export interface Section {
  /** 0 for the text before the first heading. */
  level: number;
  heading: string;
  part?: Part;
  /** Up to the next heading. */
  blocks: MarkedToken[];
  parent?: Section;
}

/** People leave out the space after the hashes, but "#12" and "#include" are no headings. */
const TIGHT_HEADING = /^(#{1,6})(?=\d+\.|\p{Lu})/gmu;
/** A comment that is never closed matches to the end, or each later opening would search that far again. */
const CODE_OR_COMMENT = /^ {0,3}(```|~~~)[^]*?^ {0,3}\1|`[^`\n]+`|(?<!\\)<!--[^]*?(?:-->|(?![^]))/gm;
/** `Status: …` or `| Status | … |`, in a list or not, or a bold label on a line of its own. */
const LABELLED = /^[^\p{L}\p{N}]*(\p{L}[\p{L} _-]{1,24}?)(?:[*_\s]*[:：|][*_]*(.*)|(?<=[*_]\p{L}+)[*_]+\\?\s*)$/u;
/** Between two labelled values on one line. */
const BEFORE_LABEL =
  /(?:\s[|·•]\s|<br\s*\/?>)(?=\s*[*_]*\p{L}[\p{L} ]{1,24}[*_]*[:：])|\s(?=\*\*[\p{L} ]+(?:\*\* ?:|:\*\*))/u;

export function withoutComments(text: string): string {
  return text.replace(CODE_OR_COMMENT, (found) => found.startsWith("<!--") && found.endsWith("-->") ? "" : found);
}

/** Inline markup stays as it was written, so only the blocks are parsed. */
function blocksOf(markdown: string): MarkedToken[] {
  return new Lexer().blockTokens(markdown, []) as MarkedToken[];
}

export function sectionsOf(markdown: string): Section[] {
  const blocks = blocksOf(markdown).flatMap((block) =>
    block.type === "paragraph" && block.raw.search(TIGHT_HEADING) !== -1
      ? blocksOf(block.raw.replace(TIGHT_HEADING, "$1 "))
      : block
  );
  // A rule straight under a paragraph makes a heading of it, which a writer who uses hashes did not mean.
  const usesHashes = blocks.some(({ type, raw }) => type === "heading" && raw.startsWith("##"));
  const isMeant = ({ raw, text, depth }: Tokens.Heading): boolean =>
    !text.includes("\n") && (!usesHashes || depth === 1 || /^ *#/.test(raw) || partNamed(text) !== undefined);

  let current: Section = { level: 0, heading: "", blocks: [] };
  const sections = [current];
  for (const block of blocks) {
    if (block.type !== "heading" || !isMeant(block)) {
      current.blocks.push(block);
      continue;
    }
    let parent: Section | undefined = current;
    while (parent && parent.level >= block.depth) parent = parent.parent;
    const heading = oneLine(block.text);
    sections.push(current = { level: block.depth, heading, part: partNamed(heading), blocks: [], parent });
  }
  return sections;
}

export function textOfBlocks(blocks: readonly MarkedToken[]): string {
  return blocks.map(({ raw }) => raw).join("").trim();
}

/** The sections that hold this one, nearest first. */
export function ancestorsOf({ parent }: Section): Section[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/** A section's own text or, if it has none, that of its subsections among `sections`. */
export function sectionText(section: Section, sections: readonly Section[]): string {
  const withHeading = ({ level, heading, blocks }: Section): string =>
    `${"#".repeat(level)} ${heading}\n\n${textOfBlocks(blocks)}`.trim();
  return textOfBlocks(section.blocks) ||
    sections.filter((other) => ancestorsOf(other).includes(section)).map(withHeading).join("\n\n");
}

/** The items of the outermost lists. */
export function listItems(blocks: readonly MarkedToken[]): string[] {
  return blocks.flatMap((block) => block.type === "list" ? block.items.map(({ text }) => text.trim()) : [])
    .filter(Boolean);
}

/** The lines that are not code. */
export function proseLines(blocks: readonly MarkedToken[]): string[] {
  return blocks.flatMap(({ type, raw }) => type === "code" ? [] : raw.split("\n"));
}

/** Values written as `Status: …` lines, or in a table of either orientation, in the order in which they stand. */
export function labelledValues(blocks: readonly MarkedToken[]): [Part, string][] {
  const lines = proseLines(blocks.filter(({ type }) => type !== "table"))
    .flatMap((line) => line.split(BEFORE_LABEL)).filter((line) => line.trim());
  const inLines = lines.flatMap((line, at): [string, string][] => {
    const [, label, value = ""] = LABELLED.exec(line) ?? [];
    // A label may stand alone, with its value on the next line.
    const below = /^[^:[]*:/.test(lines[at + 1] ?? ":") ? "" : lines[at + 1] ?? "";
    return label ? [[label, value.replace(/[|\\]\s*$/, "").trim() || below.trim()]] : [];
  });
  const inTables = blocks.flatMap((block) => block.type === "table" ? pairsIn(block) : []);
  return [...inLines, ...inTables].flatMap(([label, value]): [Part, string][] => {
    const part = partNamed(label);
    return part && value ? [[part, value]] : [];
  });
}

/** What the label on a line introduces, if it has one. */
export function labelOf(line: string): Part | undefined {
  return partNamed(LABELLED.exec(line)?.[1] ?? "");
}

function pairsIn({ header, rows }: Tokens.Table): [string, string][] {
  const [names = [], ...values] = [header, ...rows].map((cells) => cells.map(({ text }) => text));
  const isAcross = values.length === 1 && (names.length > 2 || partNamed(names[1] ?? "") !== undefined);
  return isAcross
    ? names.map((name, column) => [name, values[0]?.[column] ?? ""])
    : [names, ...values].map(([name = "", value = ""]) => [name, value]);
}

// Reads a decision record: Nygard's form, MADR 2 to 4, or anything near them.
import { clip, oneLine } from "../../shared/values.ts";
import { MAX_TITLE_LENGTH, type Status } from "../model/entry.ts";
import { textsOf } from "../model/stored_values.ts";
import { dateIn } from "./dates.ts";
import { type Extracts, extractsOf, shortened } from "./extracts.ts";
import { extraEntries, type FrontMatter, splitFrontMatter } from "./front_matter.ts";
import { type Markup, toMarkdown } from "./markup.ts";
import {
  labelledValues,
  proseLines,
  type Section,
  sectionsOf,
  sectionText,
  textOfBlocks,
  withoutComments,
} from "./outline.ts";
import { statusIn, statusLine } from "./status.ts";
import { type SupersedeClaims, supersedeClaims } from "./supersedes.ts";
import { type Part, partNamed } from "./wording.ts";

export interface ParsedAdr {
  title: string;
  /** Whether the file had no title of its own. */
  untitled: boolean;
  /** NaN if it has none. */
  number: number;
  date?: string;
  /** What stood where the date should be, if that is no date. */
  unreadDate?: string;
  status: Status;
  /** The status in the record's own words. */
  statusText?: string;
  claims: SupersedeClaims;
  fields: Extracts & { tags: string[] };
  frontMatter?: FrontMatter;
  /** All of the record but its title, as Markdown. */
  text: string;
}

/** Only so much of a line or a value is searched for its meaning: the patterns take quadratic time on odd text. */
const MAX_READ_LENGTH = 2000;
/** The parser goes one call deeper for each mark of a list or a quotation. */
const DEEP_NESTING = /^(?:[ \t>]|[-*+] |\d+[.)] ){100,}/;
const NUMBERED_NAME = /^(?:adr[-_ ]?|(?:[a-z]+[-_]){1,3}(?=0\d\d))?(\d{4}-\d\d-\d\d|\d+)(?:[-_. ]+|$)/i;
const TITLE_NUMBER =
  /^\[?ADR[\s#_-]*\d+\]?\s*[.:：)–—-]*\s*|^\d+\s*[.:)–—-]\s+|^\d+[.:](?=\p{L})|^0\d+[\s-]+|^title:\s*/iu;
const PLACEHOLDER =
  /^(\{[^}]*\}+|\[[^\]]*\]|<[^>]*>|(adr\W*)?((n+|x+|number)\W+)?title|short title\b.*|untitled|todo|tbd|[^\p{L}\p{N}]*)$/iu;
/** A first heading with one of these names opens a section, and is no title. */
const OPENING_PARTS: readonly (Part | undefined)[] = ["status", "date", "changelog", "context", "decision", "summary"];
/** Outside the status, only a sentence that is plainly about this record is taken as a claim. */
const OWN_CLAIM =
  /^[\s>*_-]*(?:[Tt]his (?:ADR|decision|record|document)\b[\w\s*_]{0,30}?s|S)uper[sc]ede[sd]\b.*(?:\]\(|\d)/;

/** `name` is the file's name without its extension. */
export function parseAdr(content: string, name: string, markup: Markup = "markdown"): ParsedAdr {
  // Text pasted from a web page has no-break spaces, even in headings and labels.
  const { metadata, body } = splitFrontMatter(content.replaceAll("\u00a0", " "));
  const lines = withoutComments(toMarkdown(body, markup)).split("\n");
  const sections = sectionsOf(lines.map((line) => line.slice(0, MAX_READ_LENGTH).replace(DEEP_NESTING, "")).join("\n"));
  const titled = titleSection(sections);
  const labelled = valuesOf(metadata, sections, titled);
  const under = (part: Part): string | undefined => textUnder(sections, part);

  const statusText = labelled("status") ?? under("status") ?? "";
  const sentences = sections.filter(({ part }) => part !== "status").flatMap(({ blocks }) => proseLines(blocks));
  const claims = supersedeClaims(
    statusText,
    labelled("status") ? under("status") ?? "" : "",
    `supersedes ${labelled("supersedes") ?? ""}`,
    `superseded by ${labelled("supersededBy") ?? ""}`,
    ...sentences.filter((line) => OWN_CLAIM.test(line)).slice(0, 100),
  );

  const fileNumber = NUMBERED_NAME.exec(name)?.[1];
  // "Data" is Italian for "Date", and "History" may be that of the subject, so prose under these headings is no date.
  const dateText = labelled("date") ?? under("date")?.match(/^.{1,60}(?=\n|$)/)?.[0] ?? labelled("created");
  const changes = under("changelog")?.match(/^(?:\P{L}.*|.{1,60})$/gmu) ?? [];
  const date = dateIn(dateText ?? "") ?? dateIn(statusLine(statusText)) ??
    changes.flatMap((line) => dateIn(line) ?? []).sort()[0] ?? dateIn(fileNumber ?? "");
  const heading = titled?.part === "title" ? textOfBlocks(titled.blocks).split("\n")[0] : titled?.heading;
  const ownTitle = [heading, labelled("title")].map((text) => cleanTitle(text, Number(fileNumber))).find(Boolean);
  const title = clip(ownTitle ?? titleFromName(name), MAX_TITLE_LENGTH);
  const titleLine = heading ? lines.findIndex((line) => oneLine(line).includes(oneLine(heading))) : -1;
  return {
    title,
    untitled: ownTitle === undefined,
    number: Number(fileNumber ?? /^(?:ADR\W*)?(\d+)/i.exec(heading ?? "")?.[1]),
    date,
    unreadDate: date ? undefined : [dateText, ...changes].find((text) => /\d/.test(text ?? "")),
    status: claims.isSuperseded ? "superseded" : statusIn(statusText),
    statusText: shortened(statusText) || undefined,
    claims,
    fields: { ...extractsOf(sections, title, labelled), tags: textsOf(labelled("tags")?.split(",")) },
    frontMatter: extraEntries(metadata),
    text: lines.filter((_, at) => at !== titleLine).join("\n").replace(/^\s*=+\n/, "").trim(),
  };
}

/** The first heading, unless it is one of a record's usual sections. */
function titleSection([, first, ...rest]: Section[]): Section | undefined {
  if (!first) return undefined;
  if (first.part === "title" && !first.heading.includes(":")) return first;
  const outranksTheRest = rest.every(({ level }) => level > first.level);
  // "Context propagation" and "Decision: use queues" are titles.
  const isSection = OPENING_PARTS.includes(first.part) &&
    (!outranksTheRest || /^[^\s:]+$|^context and problem statement$|^status\b.?:/i.test(first.heading));
  if (isSection || !(first.level === 1 || outranksTheRest || /^(ADR|\d+\.)/i.test(first.heading))) return undefined;
  return Object.assign(first, { part: undefined });
}

/** Looks up the values in the front matter and, after those, the labelled ones at the head of the record. */
function valuesOf(front: FrontMatter, sections: Section[], titled?: Section): (part: Part) => string | undefined {
  const head = sections.filter((section) =>
    section.level === 0 || section === titled || ["facts", "summary", "status", "decision"].includes(section.part ?? "")
  );
  const values = [
    ...Object.entries(front).map(([key, value]) => [partNamed(key), textsOf(value).join(", ")] as const),
    ...head.flatMap((section) => {
      const all = labelledValues(section.blocks);
      // A section's own heading names its value, and its prose may mention the status of something else.
      const hasOwn = (part: Part): boolean => sections.some((other) => other.part === part);
      return section.part === "status" || section.part === "decision" ? all.filter(([part]) => !hasOwn(part)) : all;
    }),
  ];
  return (part) => values.find(([name, value]) => name === part && value)?.[1].slice(0, MAX_READ_LENGTH);
}

/** The text under a heading, or after it on its own line, as in `## Status: Accepted`. */
function textUnder(sections: Section[], part: Part): string | undefined {
  const section = sections.find((other) => other.part === part);
  if (!section) return undefined;
  const inTable = section.blocks.some(({ type }) => type === "table") &&
    labelledValues(section.blocks).find(([name]) => name === part)?.[1];
  const text = inTable || `${/[:：](.*)/.exec(section.heading)?.[1] ?? ""}\n${sectionText(section, sections)}`;
  return text.trim().slice(0, MAX_READ_LENGTH);
}

/** A title without its number, or `undefined` for a template's placeholder. */
function cleanTitle(heading: string | undefined, fileNumber: number): string | undefined {
  const title = oneLine(heading ?? "").replace(/^\*\*([^*]+)\*\*$/, "$1").replace(TITLE_NUMBER, "")
    .replace(/^(\d+)\s+/, (prefix, number) => Number(number) === fileNumber ? "" : prefix);
  return PLACEHOLDER.test(title) ? undefined : title;
}

function titleFromName(name: string): string {
  const words = name.replace(NUMBERED_NAME, "").replace(/[-_]+/g, " ").trim() || name;
  return words.charAt(0).toUpperCase() + words.slice(1);
}

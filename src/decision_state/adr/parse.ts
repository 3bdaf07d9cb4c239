// Reads a Markdown decision record: Nygard's form, MADR 2 to 4, or anything near them.
import { clip, oneLine } from "../../shared/values.ts";
import type { DecisionFields } from "../model/decision_fields.ts";
import { fencedLines } from "../rules/markdown.ts";
import { MAX_TITLE_LENGTH, type Status } from "../model/entry.ts";
import { textsOf } from "../model/stored_values.ts";
import { dateIn } from "./dates.ts";
import { extractsOf, plainName, shortened } from "./extracts.ts";
import { type Metadata, splitFrontMatter } from "./front_matter.ts";
import { labelledValues, type Section, sectionsOf, withoutComments } from "./outline.ts";
import { statusIn, type SupersedeClaims, supersedeClaims } from "./status.ts";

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
  fields: Omit<DecisionFields, "files" | "applies_when">;
  /** All the Markdown but the title. */
  text: string;
}

/** Only so much of a line or a value is searched for its meaning: the patterns take quadratic time on odd text. */
const MAX_READ_LENGTH = 2000;
const NUMBERED_NAME = /^(?:adr[-_ ]?)?(\d{4}-\d\d-\d\d|\d+)(?:[-_. ]+|$)/i;
const TITLE_NUMBER =
  /^\[?ADR[\s#_-]*\d+\]?\s*[.:)–—-]*\s*|^\d+\s*[.:)–—-]\s+|^\d+[.:](?=\p{L})|^0\d+[\s-]+|^title:\s*/iu;
const PLACEHOLDER =
  /^(\{[^}]*\}+|\[[^\]]*\]|<[^>]*>|(adr\W*)?((n+|x+|number)\W+)?title|short title\b.*|untitled|todo|tbd|[^\p{L}\p{N}]*)$/iu;
const USUAL_SECTION =
  /^(status|date|context( and problem statement)?|background|decision|proposal|summary|introduction)$/;
/** Sections in which the labelled values may stand instead of under the title. */
const FACTS_SECTION = /^(meta.*|summary|overview|header|details|(document |decision )?info(rmation)?)$/;
/** Outside the status, only a sentence that is plainly about this record is taken as a claim. */
const OWN_CLAIM =
  /^[\s>*_-]*(?:[Tt]his (?:ADR|decision|record|document)\b[\w\s*_]{0,30}?s|S)uper[sc]ede[sd]\b.*(?:\]\(|\d)/;

/** `name` is the file's name without its extension. */
export function parseAdr(content: string, name: string): ParsedAdr {
  // Text pasted from a web page has no-break spaces, even in headings and labels.
  const { metadata: front, body: raw } = splitFrontMatter(content.replaceAll("\u00a0", " "));
  const body = withoutComments(raw);
  const wholeLines = body.split("\n");
  const lines = wholeLines.map((line) => line.slice(0, MAX_READ_LENGTH));
  const sections = sectionsOf(lines.join("\n"));
  const titled = titleSection(sections);
  const head = [sections[0], titled, ...sections.filter(({ heading }) => FACTS_SECTION.test(plainName(heading)))];
  const metadata: Metadata = new Map([...labelledValues(head.map((part) => part?.text ?? "").join("\n")), ...front]);
  const valueOf = (key: string): string | undefined =>
    textsOf(metadata.get(key)).join(", ").slice(0, MAX_READ_LENGTH) || undefined;

  const statusSection = sectionValue(sections, "status");
  const statusText = valueOf("status") ?? statusSection ?? "";
  const labelled = ["supersedes", "supercedes", "superseded-by", "superceded-by"]
    .flatMap((key) => valueOf(key)?.replace(/^/, `${key.replace("-", " ")} `) ?? []);
  const fenced = fencedLines(lines);
  // An item of the status section may be one of a template's choices, so it is judged only with the others.
  const isStatusItem = (line: string): boolean => /^[*-] /.test(line) && Boolean(statusSection?.includes(line.trim()));
  const sentences = lines.filter((line, at) => !fenced[at] && OWN_CLAIM.test(line) && !isStatusItem(line));
  const claims = supersedeClaims(statusText, statusSection ?? "", ...labelled, ...sentences);

  const fileNumber = NUMBERED_NAME.exec(name)?.[1];
  const dateText = valueOf("date") ?? sectionValue(sections, "date") ?? valueOf("created") ?? valueOf("last-updated");
  const date = dateIn(dateText ?? "") ?? dateIn(statusText.split("\n")[0] ?? "") ?? dateIn(fileNumber ?? "");
  const ownTitle = [titled?.heading, valueOf("title")].map((text) => cleanTitle(text, Number(fileNumber))).find(
    Boolean,
  );
  const title = clip(ownTitle ?? titleFromName(name), MAX_TITLE_LENGTH);
  const titleLine = titled ? lines.findIndex((line) => oneLine(line).includes(oneLine(titled.heading))) : -1;
  return {
    title,
    untitled: ownTitle === undefined,
    number: Number(fileNumber ?? /^(?:ADR\W*)?(\d+)/i.exec(titled?.heading ?? "")?.[1]),
    date,
    unreadDate: date === undefined && /\d/.test(dateText ?? "") ? dateText : undefined,
    status: claims.isSuperseded ? "superseded" : statusIn(statusText),
    statusText: shortened(statusText) || undefined,
    claims,
    fields: { ...extractsOf(sections, title), tags: textsOf(valueOf("tags")?.split(",")) },
    text: wholeLines.filter((_, at) => at !== titleLine).join("\n").replace(/^\s*=+\n/, "").trim(),
  };
}

/** The first heading, unless it is one of a record's usual sections. */
function titleSection(sections: Section[]): Section | undefined {
  const first = sections[1];
  if (!first || USUAL_SECTION.test(plainName(first.heading))) return undefined;
  if (plainName(first.heading) === "title") return { ...first, heading: first.text.split("\n")[0] ?? "" };
  const outranksTheRest = sections.slice(2).every(({ level }) => level > first.level);
  return first.level === 1 || outranksTheRest || /^(ADR|\d+\.)/i.test(first.heading) ? first : undefined;
}

/** The text under a heading, or after it on its own line, as in `## Status: Accepted`. */
function sectionValue(sections: Section[], name: string): string | undefined {
  for (const section of sections) {
    const [label = "", ...rest] = section.heading.split(":");
    if (plainName(label).replace(/^(current|decision) /, "") !== name) continue;
    return `${rest.join(":")}\n${section.text || section.whole}`.trim().slice(0, MAX_READ_LENGTH);
  }
  return undefined;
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

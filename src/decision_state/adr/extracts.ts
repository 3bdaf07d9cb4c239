// Short extracts of a record's usual sections, for replies. Searching uses the whole text instead.
import { clip } from "../../shared/values.ts";
import { type DecisionFields, withoutChosen } from "../model/decision_fields.ts";
import { ancestorsOf, labelOf, listItems, type Section, sectionText, textOfBlocks } from "./outline.ts";
import { isBareStatus, LINK } from "./status.ts";
import type { Part } from "./wording.ts";

const FIELD_LENGTH = 1_500;
const ITEM_LENGTH = 300;
const MAX_ITEMS = 12;
const PROSE = /\p{L}[^]*[.!?。]|\p{L}(\s+\S+){3}|[^\s\p{ASCII}]{20}/u;

/** Parts that are about the record, and not about its subject. */
const BOOKKEEPING: readonly (Part | undefined)[] = [
  "title",
  "status",
  "date",
  "created",
  "changelog",
  "tags",
  "supersedes",
  "supersededBy",
  "boilerplate",
];

export type Extracts = Pick<DecisionFields, "decision" | "rationale" | "context" | "alternatives" | "consequences">;

/** `labelled` gives a part that is written as `Decision: …`, with no heading. */
export function extractsOf(all: Section[], title: string, labelled: (part: Part) => string | undefined): Extracts {
  const sections = all.filter((section) =>
    !BOOKKEEPING.includes(section.part ?? ancestorsOf(section).find(({ part }) => part && part !== "title")?.part)
  );
  const named = (part: Part): Section[] => sections.filter((section) => section.part === part);
  const prose = (part: Part): string | undefined =>
    [...named(part).slice(0, MAX_ITEMS).map((section) => sectionText(section, sections)), labelled(part) ?? ""]
      .map(withoutBookkeeping).find(Boolean);
  const decision = prose("decision") ?? prose("proposal") ?? prose("summary") ?? openingOf(sections) ?? title;
  const options = named("alternatives").slice(0, 1).flatMap((section) => optionsIn(section, sections));
  const items = (texts: string[]): string[] => texts.slice(0, MAX_ITEMS).map((text) => shortened(text, ITEM_LENGTH));
  const [rationale, context] = [prose("rationale"), prose("context")].map((text) => text && shortened(text));
  return {
    decision: shortened(decision),
    rationale,
    context,
    alternatives: items(withoutChosen(options, decision)).map((option) => ({ option })),
    consequences: items(named("consequences").flatMap(pointsIn)),
  };
}

/** Empty if that leaves nothing, or only a status. */
function withoutBookkeeping(text: string): string {
  const isKept = (paragraph: string): boolean =>
    !paragraph.split("\n").some((line) => ["status", "date", "created"].includes(labelOf(line) ?? ""));
  const [first = "", ...rest] = text.split(/\n{2,}/);
  const kept = [isKept(first) ? first : first.replace(/^.*[:：|].*\n?/gm, ""), ...rest].join("\n\n").trim();
  return isBareStatus(kept) ? "" : kept;
}

/** The first prose of a record with no usual section. A word or two is the value of a heading that we cannot read. */
function openingOf(sections: Section[]): string | undefined {
  const texts = [...sections.filter(({ level }) => level > 1), ...sections.filter(({ level }) => level <= 1)]
    .map(({ blocks }) => withoutBookkeeping(textOfBlocks(blocks.filter(({ type }) => type !== "table"))));
  return texts.find((text) => PROSE.test(text.replace(LINK, "")));
}

function optionsIn(section: Section, sections: Section[]): string[] {
  const headings = sections.filter(({ parent }) => parent === section).map(({ heading }) => heading);
  return [listItems(section.blocks), headings].find((found) => found.length > 0) ?? pointsIn(section);
}

/** Each list item and each paragraph. */
function pointsIn({ blocks }: Section): string[] {
  return blocks.flatMap((block) => block.type === "list" ? listItems([block]) : block.raw.trim() || []);
}

/** Cut at the end of a paragraph or a word, where that loses little. */
export function shortened(text: string, length: number = FIELD_LENGTH): string {
  if (text.length <= length) return text;
  const start = clip(text, length - 1).slice(0, -1);
  const end = [start.lastIndexOf("\n\n"), start.lastIndexOf(" ")].find((at) => at > length * 0.6);
  return `${start.slice(0, end).trimEnd()} …`;
}

// Short extracts of a record's usual sections, for replies. Searching uses the whole text instead.
import { clip } from "../../shared/values.ts";
import type { DecisionFields } from "../model/decision_fields.ts";
import { listItems, type Section, sectionsOf } from "./outline.ts";

const FIELD_LENGTH = 1_500;
const ITEM_LENGTH = 300;
const MAX_ITEMS = 12;

const HEADINGS = {
  context: /^(context|problem|background|issue|motivation)\b/,
  decision: /^(the )?(decisions?|decision outcomes?|outcome|resolution)$/,
  proposal: /^(decisions?(?! (drivers?|makers?|date|status))|proposal|proposed|solution|chosen|conclusion|summary)\b/,
  rationale: /^(rationale|justification|reasoning|decision drivers)$/,
  alternatives: /^(considered (options|alternatives)|(options|alternatives)( considered)?)$/,
  consequences: /^((positive|negative) )?consequences$/,
};

/** A heading without its numbering, emphasis and letter case. */
export function plainName(heading: string): string {
  return heading.toLowerCase().replace(/^[^a-z]+|[^a-z]+$/g, "");
}

export function extractsOf(
  sections: Section[],
  title: string,
): Omit<DecisionFields, "tags" | "files" | "applies_when"> {
  const named = (key: keyof typeof HEADINGS): Section[] =>
    sections.filter((section) => section.level > 0 && HEADINGS[key].test(plainName(section.heading)) && section.whole)
      .filter(({ heading }) => !heading.includes(title));
  const prose = ([section]: Section[]): string | undefined => section && shortened(section.text || section.whole);
  const items = (texts: string[]): string[] => texts.slice(0, MAX_ITEMS).map((text) => shortened(text, ITEM_LENGTH));
  const opening =
    sections.find(({ text, level, heading }) => text && level > 1 && !/^(status|date)/.test(plainName(heading))) ??
      sections.find(({ text }) => text);
  const decision = prose(named("decision")) ?? prose(named("proposal")) ?? shortened(opening?.text ?? title);
  const chosen = /^chosen option:\s*["“](.+?)["”]/im.exec(decision)?.[1];
  const options = items(named("alternatives").slice(0, 1).flatMap(optionsIn));
  return {
    decision,
    rationale: prose(named("rationale")),
    context: prose(named("context")),
    alternatives: options.filter((option) => option !== chosen).map((option) => ({ option })),
    consequences: items(named("consequences").flatMap(({ text }) => pointsIn(text))),
  };
}

function optionsIn({ text, whole, level }: Section): string[] {
  const headings = sectionsOf(whole).filter((inner) => inner.level === level + 1).map(({ heading }) => heading);
  return [listItems(text), headings].find((found) => found.length > 0) ?? pointsIn(text);
}

/** A list's items, or else the paragraphs. */
function pointsIn(text: string): string[] {
  if (/^([-*+]|\d+\.)\s/.test(text)) return listItems(text);
  return text.split(/\n\s*\n/).map((paragraph) => paragraph.trim()).filter(Boolean);
}

/** Cut at the end of a paragraph or a word, where that loses little. */
export function shortened(text: string, length: number = FIELD_LENGTH): string {
  if (text.length <= length) return text;
  const start = clip(text, length - 1).slice(0, -1);
  const end = [start.lastIndexOf("\n\n"), start.lastIndexOf(" ")].find((at) => at > length * 0.6);
  return `${start.slice(0, end).trimEnd()} …`;
}

// A decision as a MADR 4 file, and such a file read back exactly. The `decision-*` keys carry what MADR has no place for.
import { sha256 } from "../../shared/storage/hash.ts";
import { withLineFeeds } from "../../shared/storage/text_file.ts";
import { oneLine } from "../../shared/values.ts";
import type { Alternative, DecisionFields } from "../model/decision_fields.ts";
import { bulletList, escapeText, fencedLines, section, unescapeText } from "../rules/markdown.ts";
import { textOf, textsOf } from "../model/stored_values.ts";
import { extraEntries, type FrontMatter, frontMatter, normalizedKey, splitFrontMatter } from "./front_matter.ts";

export interface PortableDecision {
  id: string;
  title: string;
  /** As MADR words it, such as `superseded by ADR-0007`. */
  status: string;
  /** A day, or a time in ISO form. */
  date?: string;
  fields: DecisionFields;
  supersedes: string[];
  supersededBy: string[];
  /** Of a decision that was imported: its whole text, and its status in its own words. */
  text?: string;
  statusText?: string;
  /** The entries that have no field of their own, such as `deciders`. */
  frontMatter?: FrontMatter;
}

const CHECKSUM_LINE = /^decision-checksum: .*\n/m;
const REASONS = "Pros and Cons of the Options";

/** `notes` are Markdown list items for the reader, and are not read back. */
export async function renderMadr(decision: PortableDecision, notes: readonly string[]): Promise<string> {
  const { fields, date } = decision;
  const body = bodyOf(decision, notes);
  const page = (checksum: string): string => {
    const head = frontMatter({
      status: decision.status,
      date: date?.slice(0, 10),
      tags: fields.tags,
      ...decision.frontMatter,
      "decision-id": decision.id,
      "decision-time": date && date.length > 10 ? date : undefined,
      "decision-files": fields.files,
      "decision-applies-when": fields.applies_when,
      "decision-supersedes": decision.supersedes,
      "decision-superseded-by": decision.supersededBy,
      "decision-status-text": decision.statusText,
      "decision-checksum": checksum,
    });
    return `${head}\n\n${body}\n`;
  };
  return page(await checksumOf(page("pending")));
}

function bodyOf({ title, fields, text }: PortableDecision, notes: readonly string[]): string {
  const prose = (words: string = ""): string => escapeText(withLineFeeds(words));
  const reasons = fields.alternatives.some(({ reason }) => reason)
    ? fields.alternatives.flatMap(({ option, reason }) => [`### ${headingText(option)}`, prose(reason)])
    : [];
  const information = [
    bulletList(notes),
    ...section("### Original Record", text?.split("\n").map((line) => line ? `> ${line}` : ">").join("\n")),
  ];
  return [
    `# ${headingText(title)}`,
    "## Context and Problem Statement",
    prose(fields.context),
    "## Considered Options",
    bulletList([oneLine(title), ...fields.alternatives.map(({ option }) => option)].map(prose)),
    "## Decision Outcome",
    `Chosen option: "${prose(oneLine(title))}".`,
    prose(fields.decision),
    ...section("### Rationale", prose(fields.rationale)),
    ...section("### Consequences", bulletList(fields.consequences.map(prose))),
    ...section(`## ${REASONS}`, reasons.filter(Boolean).join("\n\n")),
    ...section("## More Information", information.filter(Boolean).join("\n\n")),
  ].filter(Boolean).join("\n\n");
}

/** Closing hashes would be taken for part of the heading's markup. */
function headingText(text: string): string {
  return escapeText(oneLine(text)).replace(/ (\\*#+)$/, " \\$1");
}

function fromHeading(heading: string): string {
  return unescapeText(heading.replace(/ \\(\\*#+)$/, " $1"));
}

async function checksumOf(page: string): Promise<string> {
  return `sha256-${(await sha256(page.replace(CHECKSUM_LINE, "").trim())).slice(0, 16)}`;
}

/** Whether someone has changed an exported file. */
export async function wasEdited(page: string): Promise<boolean> {
  return splitFrontMatter(page).metadata["decision-checksum"] !== await checksumOf(page);
}

/** The decision in a file that `renderMadr` wrote, or `undefined` for any other file. */
export function parseMadr(page: string): PortableDecision | undefined {
  const { metadata: written, body } = splitFrontMatter(page);
  const metadata = new Map(Object.entries(written).map(([key, value]) => [normalizedKey(key), value]));
  const id = textOf(metadata.get("decision-id"));
  if (!id || !metadata.has("decision-checksum")) return undefined;
  const sections = splitAt("##", body);
  const whole = (heading: string): string => sections.find((part) => part.heading === heading)?.text ?? "";
  const inner = (parent: string, heading: string): string =>
    splitAt("###", whole(parent)).find((part) => part.heading === heading)?.text ?? "";
  const prose = (text: string): string | undefined => unescapeText(text).trim() || undefined;
  const reasons = splitAt("###", whole(REASONS)).slice(1);
  const alternatives = listItems(whole("Considered Options")).slice(1).map(unescapeText).map((option): Alternative => {
    const at = reasons.findIndex(({ heading }) => fromHeading(heading) === oneLine(option));
    return { option, reason: at === -1 ? undefined : prose(reasons.splice(at, 1)[0]?.text ?? "") };
  });
  const [day, time] = [textOf(metadata.get("date")), textOf(metadata.get("decision-time"))];
  const quoted = inner("More Information", "Original Record");
  return {
    id,
    title: fromHeading(splitAt("#", body)[1]?.heading ?? id),
    status: textOf(metadata.get("status")) ?? "",
    date: day && time?.startsWith(day) ? time : day,
    fields: {
      decision: prose(inner("Decision Outcome", "").replace(/^Chosen option: "[^\n]*"\.[ \t]*(\n|$)/, "")) ?? "",
      rationale: prose(inner("Decision Outcome", "Rationale")),
      context: prose(whole("Context and Problem Statement")),
      alternatives,
      consequences: listItems(inner("Decision Outcome", "Consequences")).map(unescapeText),
      tags: textsOf(metadata.get("tags")),
      files: textsOf(metadata.get("decision-files")),
      applies_when: textsOf(metadata.get("decision-applies-when")),
    },
    supersedes: textsOf(metadata.get("decision-supersedes")),
    supersededBy: textsOf(metadata.get("decision-superseded-by")),
    text: quoted.split("\n").map((line) => line.replace(/^> ?/, "")).join("\n") || undefined,
    statusText: textOf(metadata.get("decision-status-text")),
    frontMatter: extraEntries(written),
  };
}

/**
 * The text before the first heading of one level, then each such heading with its text. This goes by lines, as
 * `escapeText` does: a Markdown parser would normalise the text, and it must come back exactly.
 */
function splitAt(hashes: string, text: string): { heading: string; text: string }[] {
  const lines = text.split("\n");
  const fenced = fencedLines(lines);
  const starts = lines.flatMap((line, at) => !fenced[at] && line.startsWith(`${hashes} `) ? [at] : []);
  return [-1, ...starts].map((at, index) => ({
    heading: lines[at]?.slice(hashes.length).trim() ?? "",
    text: lines.slice(at + 1, starts[index]).join("\n").trim(),
  }));
}

/** Undoes `bulletList`. A formatter may have changed the bullets. */
function listItems(text: string): string[] {
  return text.split(/(?:^|\n)[-*+] +/).slice(1).map((item) => item.replace(/\n {1,2}/g, "\n").trim()).filter(Boolean);
}

// What a record's own words say about its status. Only the word that opens the status counts, never prose after it.
import type { Status } from "../model/entry.ts";
import { dateIn } from "./dates.ts";
import { comparable, statusAtStart } from "./wording.ts";

export const LINK = /\[([^\]]*)\]\(<?([^)>]+?)>?(?:\s+"[^"]*")?\)/g;
export const PARTLY = /\b(?:part(?:ly|ial(?:ly)?|s? of)|in parts?|(?:parts?|sections?) only|only (?:for|in|the))\b/i;

/** What may stand before the status word: marks, a date, "This ADR has been", or "by ADR-5" where the verb is last. */
const LEAD = new RegExp(
  String
    .raw`^(?::\w+:|\[x\]|</?\w+[^>]*>|\d+\w*\s\p{L}+\s\d{4}|\b\p{L}+\s\d+,\s\d{4}|[已被由]|によ(?:り|って)|으?로|[^\p{L}]|` +
    String.raw`(?:status|this|the|adr|decision|record|document|it|is|was|has|been|now|later|currently|fully|mostly|` +
    String.raw`partly|partially|provisionally|conditionally|durch)(?![a-z]))*`,
  "u",
);
const ARROW = /-+>|=>|→/;

/** The line that states the status. In a dated history, that is the latest. */
export function statusLine(wording: string): string {
  const lines = withoutStruckOut(wording).split("\n").filter((line) => /\p{L}/u.test(line));
  // Templates explain the statuses in a quotation, which writers leave in.
  const own = lines.filter((line) => !/^\s*>/.test(line) || isBareStatus(line.split(/[.,;(]| by /)[0] ?? ""));
  const [first = lines[0] ?? ""] = own;
  const history = own.map((line) => ({ line, date: leadingStatus(line) && dateIn(line) }));
  const end = history.findIndex(({ date }) => !date);
  return history.slice(0, end === -1 ? undefined : end)
    .reduce((latest, entry) => (entry.date ?? "") >= (latest.date ?? "") ? entry : latest, { line: first, date: "" })
    .line;
}

/** A word that we do not know, a negated one, or a template's list of choices is `unknown`. */
export function statusIn(wording: string): Status {
  if (isListOfChoices(wording)) return "unknown";
  const line = statusLine(wording);
  const steps = line.split(ARROW);
  const status =
    (steps.length > 1 && steps.every(isBareStatus) ? leadingStatus(steps.at(-1) ?? "") : leadingStatus(line))
      ?.status ?? "unknown";
  return status === "superseded" && PARTLY.test(line.replace(LINK, "").split(/\.\s/)[0] ?? "") ? "unknown" : status;
}

/** Whether `text` is a status, perhaps with its date, and nothing else. */
export function isBareStatus(text: string): boolean {
  const rest = leadingStatus(text)?.rest;
  return rest !== undefined && /^(?:[^\p{L}]|済み?|中|됨)*$/u.test(rest);
}

export function isListOfChoices(wording: string): boolean {
  const lines = withoutStruckOut(wording).replace(LINK, "").trim().split("\n");
  const meanings = (parts: string[]): number =>
    new Set(parts.flatMap((part) => leadingStatus(part)?.status ?? [])).size;
  const choices = (separator: RegExp): number => meanings(lines[0]?.split(separator) ?? []);
  // A history has dates or names beside its words, and never holds this many.
  const bareLines = lines.filter((line) => !dateIn(line) && isBareStatus(line.replace(/ by\b.*/, "")));
  return choices(/\||\bor\b/) >= 2 || choices(/\//) >= 3 || choices(/,/) >= 4 || meanings(bareLines) >= 4;
}

/** Whether nothing but a lead, such as "This ADR was" or "Accepted and", stands before a verb. */
export function isLead(text: string): boolean {
  const rest = leadingStatus(text)?.rest.replace(/\b(and|but|then)\b/, "") ?? comparable(text);
  return rest.replace(LEAD, "") === "";
}

/** Without what has been struck out or left unticked. */
export function withoutStruckOut(wording: string): string {
  return wording.replace(/~~[^~]*~~|^[ \t]*[-*] \[ \].*/gm, "");
}

function leadingStatus(line: string): { status: Status; rest: string } | undefined {
  // A link's words are another record's title, unless the status itself is the link or a badge.
  const text = line.slice(0, 300).replace(LINK, (_, label: string) => label.includes(" ") ? "" : label);
  return statusAtStart(comparable(text).replace(LEAD, ""));
}

// What a record's own words say about its status, and about the records it replaces or gives way to.
import { ownValue } from "../../shared/values.ts";
import type { Status } from "../model/entry.ts";

/** Another record, named by a link or by its number. */
export type Reference = { link: string } | { number: number };

export interface SupersedeClaims {
  isSuperseded: boolean;
  supersededBy: Reference[];
  supersedes: Reference[];
}

const STATUS_WORDS: Record<string, Status> = {
  accepted: "accepted",
  implemented: "accepted",
  approved: "accepted",
  adopted: "accepted",
  proposed: "proposed",
  pending: "proposed",
  rejected: "rejected",
  deprecated: "deprecated",
};

const STATUS_WORD = new RegExp(`(?<![a-z])(?:${Object.keys(STATUS_WORDS).join("|")}|super[sc]eded)(?![a-z])`, "gi");
/** Statuses that we have no name for. After one of these, a listed word is history or a hope. */
const OTHER_STATUS =
  /^[^\p{L}]*(?:draft|withdrawn|abandoned|cancell?ed|obsolete|replaced|reverted|retired|declined|deferred|postponed|experimental|on hold|wip|(?:in|under) (?:review|progress|discussion))(?![a-z])(?!\s*(?:-+>|=>|→))/iu;
const NEGATED =
  /(?:\b(?:not|never|no longer|non|un|be|until|once|if|when)|n['’]t)(?:[\s*_-]+(?:yet|been|fully|being))*[\s*_-]+$/i;
const PARTLY = /\b(?:part(?:ly|ial(?:ly)?|s? of)|in parts?|(?:parts?|sections?) only|only (?:for|in|the))\b/i;
/** Before the verb, these make a piece of the record its subject. */
const PIECE = /\b(?:parts?|sections?|portions?|aspects?|paragraphs?|points?)\b/i;
/** "This superseded ADR-3" tells what the record did, and not what became of it. */
const OWN_DEED = /\b(?:this|it|which|has|and)(?: (?:ADR|decision|record))?[\s*_]+$/i;
const SUPERSEDE_WORD = /(?<![a-z])super[sc]ed(es|ed|ing)(?![a-z])/gi;
const NOBODY = /^[\s*_:-]*(?:by[\s*_:]*)?(?:n\/?a\b|none\b|nothing\b|no\b|null\b|[-–—~]\s*$)|^[\s*_-]*by[\s*_:]*$/i;
const LINK = /\[([^\]]*)\]\(<?([^)>]+?)>?(?:\s+"[^"]*")?\)/g;
/** A bare number counts only where it opens the clause or continues a list. */
const NUMBER = /(?:\bADR[\s#_-]*|#|(?<=^[\s*_:[-]*(?:by[\s*_:[]*)?|\d,\s*|\d and\s+))(\d{1,8})(?!\d|-\d)/;
const REFERENCE = new RegExp(`${LINK.source}|([\\w./-]+\\.md)\\b|${NUMBER.source}`, "gi");

/** The first status word counts. A negated one, none, or a template's list of choices is `unknown`. */
export function statusIn(wording: string): Status {
  if (isListOfChoices(wording)) return "unknown";
  // A link's words are another record's title, unless the status itself is the link.
  const text = standingText(wording).replace(LINK, (_, label: string) => label.includes(" ") ? "" : label);
  if (OTHER_STATUS.test(text)) return "unknown";
  for (const { 0: word, index } of text.matchAll(STATUS_WORD)) {
    const status = ownValue(STATUS_WORDS, word.toLowerCase());
    if (status) return NEGATED.test(text.slice(0, index)) ? "unknown" : status;
  }
  return "unknown";
}

export function isListOfChoices(wording: string): boolean {
  const lines = standingText(wording).replace(LINK, "").trim().split("\n");
  const meanings = (parts: string[]): number =>
    new Set(
      parts.flatMap((part) => part.toLowerCase().match(STATUS_WORD)?.slice(0, 1) ?? [])
        .map((word) => ownValue(STATUS_WORDS, word)),
    ).size;
  const choices = (separator: RegExp): number => meanings(lines[0]?.split(separator) ?? []);
  // A history has dates or names beside its words, and never holds this many.
  const bareLines = lines.filter((line) => /^[^a-z\d]*[a-z]+(?: by\b.*|[^a-z\d]*)$/i.test(line));
  return choices(/\||\bor\b/) >= 2 || choices(/\//) >= 3 || choices(/,/) >= 4 || meanings(bareLines) >= 4;
}

/** Without what has been struck out or left unticked. */
function standingText(wording: string): string {
  return wording.replace(/~~[^~]*~~|^[ \t]*[-*] \[ \].*/gm, "");
}

/** Reads "superseded by …" and "supersedes …". A claim that is negated, or holds only in part, is none. */
export function supersedeClaims(...wordings: string[]): SupersedeClaims {
  const claims: SupersedeClaims = { isSuperseded: false, supersededBy: [], supersedes: [] };
  // A claim may run on to links on the lines below it.
  const lines = wordings.filter((wording) => !isListOfChoices(wording))
    .flatMap((wording) => standingText(wording).split(/\n(?!\s*(?:[-*] )?\[)/));
  for (const line of lines) {
    const unlinked = line.replace(LINK, (link) => " ".repeat(link.length));
    const words = [...unlinked.matchAll(SUPERSEDE_WORD)];
    words.forEach(({ 0: word, 1: ending = "", index }, at) => {
      const before = unlinked.slice(0, index).split(/[;,.]\s/).at(-1) ?? "";
      const start = index + word.length;
      const [clause = ""] = unlinked.slice(start, words[at + 1]?.index).split(/;|\b(?:see|amend\w+|relate\w+)\b/i);
      const after = line.slice(start, start + clause.length);
      const isPartial = PIECE.test(before) || PARTLY.test(`${before} ${clause.split(/\.\s/)[0]}`);
      if (NEGATED.test(before) || isPartial || NOBODY.test(after)) return;
      const isOwnDeed = OWN_DEED.test(before) && /^[\s*_]*(?:\[|ADR|#?\d{1,4}(?![\d-]))/i.test(after);
      const isPassive = ending.toLowerCase() === "ed" && !isOwnDeed;
      claims.isSuperseded ||= isPassive;
      (isPassive ? claims.supersededBy : claims.supersedes).push(...referencesIn(after));
    });
  }
  return claims;
}

function referencesIn(text: string): Reference[] {
  return [...text.matchAll(REFERENCE)].flatMap(([, label = "", target = "", file, number]): Reference | [] => {
    if (file || /\.(md|markdown|mdx)(#|$)/i.test(target)) return { link: file ?? target };
    const digits = number ?? /^(?:ADR\W*|#)?(\d+)/i.exec(label)?.[1];
    return digits ? { number: Number(digits) } : [];
  });
}

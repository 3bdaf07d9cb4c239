// What a record's own words say about the records that it replaces or is replaced by.
import { isLead, isListOfChoices, LINK, PARTLY, statusIn, statusLine, withoutStruckOut } from "./status.ts";
import { namesOf } from "./wording.ts";

/** Another record, named by a link or by its number. */
export type Reference = { link: string } | { number: number };

export interface SupersedeClaims {
  isSuperseded: boolean;
  supersededBy: Reference[];
  supersedes: Reference[];
}

const RECORD_FILE = String.raw`\.(?:md|markdown|mdx|adoc|asciidoc|rst)\b`;
const REFERENCE_NEXT = String.raw`(?=[\s*_:]*(?:\[|(?:l['’])?ADR))`;
const OTHER_PASSIVE = new RegExp(String.raw`(?<!\p{L})(?:${namesOf("supersededBy")})${REFERENCE_NEXT}`, "giu");
const OTHER_ACTIVE = new RegExp(String.raw`(?<!\p{L})(?:${namesOf("supersedes")})${REFERENCE_NEXT}`, "giu");
const SUPERSEDE_WORD = /(?<![a-z])super[sc]ed(es|ed|ing)(?![a-z])/gi;
const NEGATED = /(?:\b(?:not|never|no longer|until|once|if|when)|n['’]t)[\s*_-]+$/i;
/** Before the verb, these make a piece of the record its subject. */
const PIECE = /\b(?:parts?|sections?|portions?|aspects?|paragraphs?|points?)\b/i;
/** "This superseded ADR-3" tells what the record did, and not what became of it. */
const ACTIVE_SUBJECT = /\b(?:this|it|which|has|and)(?: (?:ADR|decision|record))?[\s*_]+$/i;
/** After the verb, anything else makes it an adjective, as in "Superseded files are deleted". */
const PASSIVE_CONTINUATION = /^(?:[^\p{L}]*$|[\s*_]*(?:[^\p{L}\s*_]|(?:by|on|in|as of|since)\b|ADR))/iu;
const NO_SUCCESSOR =
  /^[\s*_:-]*(?:by[\s*_:]*)?(?:n\/?a\b|none\b|nothing\b|no\b|null\b|[-–—~]\s*$)|^[\s*_-]*by[\s*_:]*$/i;
/** A bare number counts only where it opens the clause or continues a list. */
const NUMBER = /(?:\bADR[\s#_-]*|#|(?<=^[\s*_:[-]*(?:by[\s*_:[]*)?|\d,\s*|\d and\s+))(\d{1,8})(?!\d|-\d)/;
const REFERENCE = new RegExp(`${LINK.source}|([\\w./-]+${RECORD_FILE})|${NUMBER.source}`, "gi");

/**
 * Reads "superseded by …" and "supersedes …" in a record's status and in other statements about it. A claim that is
 * negated, holds only in part or has something else as its subject is none.
 */
export function supersedeClaims(status: string, ...statements: string[]): SupersedeClaims {
  const claims: SupersedeClaims = { isSuperseded: statusIn(status) === "superseded", supersededBy: [], supersedes: [] };
  // A claim may run on to links on the lines below it.
  const lines = [status, ...statements].filter((wording) => !isListOfChoices(wording))
    .map((wording) => wording.replace(OTHER_PASSIVE, "superseded by").replace(OTHER_ACTIVE, "supersedes"))
    .flatMap((wording) => withoutStruckOut(wording).split(/\n(?!\s*(?:[-*] )?\[)/));
  for (const line of lines) {
    const unlinked = line.replace(LINK, (link) => " ".repeat(link.length));
    const words = [...unlinked.matchAll(SUPERSEDE_WORD)];
    words.forEach(({ 0: word, 1: ending = "", index }, at) => {
      const before = unlinked.slice(0, index).split(/[;,.]\s/).at(-1) ?? "";
      const start = index + word.length;
      const [clause = ""] = unlinked.slice(start, words[at + 1]?.index).split(/;|\b(?:see|amend\w+|relate\w+)\b/i);
      const after = line.slice(start, start + clause.length);
      const isPartial = PIECE.test(before) || PARTLY.test(`${before} ${clause.split(/\.\s/)[0]}`);
      if (NEGATED.test(before) || isPartial || NO_SUCCESSOR.test(after)) return;
      const isActive = ACTIVE_SUBJECT.test(before) && /^[\s*_]*(?:\[|ADR|#?\d{1,4}(?![\d-]))/i.test(after);
      const hasOtherSubject = /\bADR\W*\d|\]\(/i.test(line.slice(index - before.length, index));
      if (hasOtherSubject) return;
      if (ending.toLowerCase() !== "ed" || isActive) claims.supersedes.push(...referencesIn(after));
      else if (isLead(before) && PASSIVE_CONTINUATION.test(after)) {
        claims.isSuperseded = true;
        claims.supersededBy.push(...referencesIn(after));
      }
    });
  }
  // Some languages name the successor before the verb.
  if (claims.supersededBy.length === 0 && statusIn(status) === "superseded" && !/super[sc]ed/i.test(status)) {
    claims.supersededBy = referencesIn(statusLine(status).replace(/\d{4}-\d\d-\d\d/, ""));
  }
  return claims;
}

function referencesIn(text: string): Reference[] {
  return [...text.matchAll(REFERENCE)].flatMap(([, label = "", target = "", file, number]): Reference | [] => {
    if (file || new RegExp(`${RECORD_FILE}(#|$)`, "i").test(target)) return { link: file ?? target };
    const digits = number ?? /^(?:ADR\W*|#)?(\d+)/i.exec(label)?.[1];
    return digits ? { number: Number(digits) } : [];
  });
}

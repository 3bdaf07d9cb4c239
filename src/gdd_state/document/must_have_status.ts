// Reads a must-have's status as people type it. What could mean two things is unclear, and is never guessed.
import type { MustHave } from "../state.ts";

type Status = MustHave["status"];

export interface FoundStatus<Name extends string> {
  /** Where the status, with its label or bracket, starts in the text after the id. */
  at: number;
  status: Name;
  /** The word that stands for it. */
  word: string;
}

const SPELLINGS: ReadonlyArray<[Status, RegExp]> = [
  ["fail", /\b(?:fail(?:s|ed|ing|ure)?|unmet|not[ _-]met)\b|[❌✗✘✖]/giu],
  ["pending", /\b(?:pending|to[ _-]?do|tbd|wip|untested|in[ _-]progress|not[ _-](?:tested|started|yet))\b|⏳/giu],
  ["pass", /\b(?:pass(?:es|ed|ing)?|ok|done|(?<!not[ _-])met|verified|completed?)\b|[✅✓✔]/giu],
];

/** `| status:`, also in bold or with `=`. Whatever follows the last one is the status. */
const LABEL = /\|[\s*_`]*status[\s*_`]*[:=]/gi;

/** The plainest words, which seldom end a must-have's own text. */
const WORD = "(?:fail(?:s|ed|ing)?|not met|unmet|pass(?:ed)?|pending)";
/** Spaces and Markdown emphasis. */
const MARKS = "[\\s*_`]*";
const FIELD = `(?:(?:status|state|result)${MARKS}[:=]?${MARKS})?`;
/** What follows a status: nothing, or a remark that punctuation sets off. */
const REMARK = String.raw`[*_\x60]*(?:[)\].!?]*|\s*[(:–—].*|\s+-\s.*)$`;

/** How a status is typed without that label. */
const UNLABELLED = new RegExp(
  [
    // | failed at 3:1, | ❌ fail, | status - blocked, | result: FAIL
    String.raw`\|${MARKS}(?:status [–—-] |${FIELD}(?:${WORD}\b|[❌✗✘✖✅✓✔]))[^|]*\|?$`,
    // (status: fail), status = failed
    String.raw`(?:[,;(\[–—-] ?)?\*{0,2}\bstatus\*{0,2} ?[:=]${MARKS}${WORD}(?![a-z])[^|]*$`,
    // (fail), [FAILED: 3:1], - fail (3:1), -> failed
    String.raw`(?:[(\[–—→]|(?<=\s)(?:--?|[-=]>))${MARKS}${WORD}${REMARK}`,
    // **fail**, ❌, ❌ failed
    String.raw`\*\*${WORD}\*\*$|[❌✗✘✖✅](?:${MARKS}${WORD}${REMARK}|\ufe0f?$)`,
  ].join("|"),
  "iu",
);

/** Words after `pass` that take some of it back. */
const DOUBT =
  /\?|\b(?:almost|broken|but|caveats?|except|if|ish|with issues|maybe|mostly|no|not|only|part(?:ial|ially|ly)|probably|unless)\b/i;

export function findMustHaveStatus(rest: string): FoundStatus<Status> | undefined {
  const label = [...rest.matchAll(LABEL)].at(-1);
  if (label) return { at: label.index, ...classify(rest.slice(label.index + label[0].length)) };
  const loose = UNLABELLED.exec(rest);
  return loose ? { at: loose.index, ...classify(loose[0].replace(/status|state|result/i, "")) } : undefined;
}

function classify(typed: string): { status: Status; word: string } {
  const value = typed.replace(/(?<![a-z])_|_(?![a-z])/gi, " ");
  const [first, ...others] = SPELLINGS
    .flatMap(([status, pattern]) => [...value.matchAll(pattern)].map(({ 0: word, index }) => ({ status, word, index })))
    .sort((left, right) => left.index - right.index);
  const unclear = { status: "unclear", word: "" } as const;
  // As in `partial pass` and `~~fail~~`.
  if (!first || /[\p{L}\p{N}~]/u.test(value.slice(0, first.index))) return unclear;
  const end = first.index + first.word.length;
  const conflicting = others.find(({ status }) => status !== first.status);
  // As in `pass/fail` and `fail -> pass`. A remark, as in `fail (passes on desktop)`, is no second status.
  if (conflicting && /^(?:[^\p{L}([]|or|now|then)*$/iu.test(value.slice(end, conflicting.index))) return unclear;
  const isDoubted = conflicting || DOUBT.test(value.slice(end));
  return first.status === "pass" && isDoubted ? unclear : { status: first.status, word: first.word };
}

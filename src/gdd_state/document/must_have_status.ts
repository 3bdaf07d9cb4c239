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

/** Without that label, only the plainest words count: `| failed …`, or a last `(fail)`, `- FAILED`, `status: fail` or ❌. */
const WORD = "(?:fail(?:ed)?|pass(?:ed)?|pending)";
const UNLABELLED = new RegExp(
  [
    String.raw`\|[\s*_]*${WORD}\b[^|]*$`,
    String.raw`(?:[,;(\[–—-] ?)?\*{0,2}\bstatus\*{0,2}:[\s*_]*${WORD}\b[^|]*$`,
    String.raw`(?:[(\[]|[–—]|(?<=\s)-)[\s*_]*${WORD}[*_)\].]*$`,
    String.raw`[❌✅]$`,
  ].join("|"),
  "iu",
);

export function findMustHaveStatus(rest: string): FoundStatus<Status> | undefined {
  const label = [...rest.matchAll(LABEL)].at(-1);
  if (label) return { at: label.index, ...classify(rest.slice(label.index + label[0].length)) };
  const loose = UNLABELLED.exec(rest);
  return loose ? { at: loose.index, ...classify(loose[0].replace(/status/i, "")) } : undefined;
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
  const rival = others.find(({ status }) => status !== first.status);
  // As in `pass/fail` and `fail -> pass`. A remark, as in `fail (passes on desktop)`, is no second status.
  if (rival && /^(?:[^\p{L}([]|or|now|then)*$/iu.test(value.slice(end, rival.index))) return unclear;
  const isDoubted = rival || /\?|\b(?:but|except|if|no|not|only|part(?:ial|ially|ly)|unless)\b/i.test(value.slice(end));
  return first.status === "pass" && isDoubted ? unclear : { status: first.status, word: first.word };
}

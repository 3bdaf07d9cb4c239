// Turns text into the words that are indexed and searched for. Both sides go through here, so they always agree.
import { stemmer } from "stemmer";

/** Scripts written without spaces, and Korean, whose words carry their particles. */
const UNSPACED = String
  .raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u30fc\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}`;
const TOKEN = new RegExp(String.raw`([${UNSPACED}]+)|[[\p{L}\p{N}\p{M}_]--[${UNSPACED}]]+`, "gv");
const UNSPACED_START = new RegExp(`^[${UNSPACED}]`, "u");
const ASCII_TOKEN = /\w+/g;
const NOT_ASCII = /[^\p{ASCII}]/u;
const IDENTIFIER_PART = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})\p{N}*|\p{Lu}?[^\p{Lu}_]+/gu;
const MAX_WORD_LENGTH = 64;

/** Letters that Unicode does not take apart into a base and an accent. */
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", ı: "i", ς: "σ" };

const STOP_WORDS = new Set(
  (`a about after again all also am an and any are as at be because been before being both but by can could did do ` +
    `does doing don each for from had has have having he her here him his how i if in into is it its itself just ` +
    `let may me might more most must my no nor not now of on once one only or other our out over own please s same ` +
    `shall she should so some such sure t than that the their them then there these they this those through to too ` +
    `under until up us use used uses using very want was we were what when whenever where whether which while who ` +
    `whom why will with without would you your`).split(" "),
);

/** Words that tasks on any subject are phrased with. They can tip a ranking, but never show what a task is about. */
const VAGUE_TERMS = new Set(
  (`add allow already always another around avoid back better bug change check create current different every ` +
    `existing feature find first fix get give go good handle help implement improve instead issue keep last like ` +
    `look make many much need never new next old problem put really remove replace see set several show something ` +
    `start still stop support take task thing three try two update way well work write`).split(" ").map(termOf),
);

/** `part` is a piece of an identifier; `joined` is two words run together, as in a path or a hyphenated name. */
export type WordKind = "whole" | "part" | "joined";

/** Removes accents and width variants. Letter case stays, since it shows where an identifier splits. */
export function foldText(text: string): string {
  if (!NOT_ASCII.test(text)) return text;
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC")
    .replace(/[ßøłđæœıςẞØŁĐÆŒ]/g, (letter) => PLAIN_LETTERS[letter.toLowerCase()] ?? letter);
}

/** Visits the words of `text`, in lower case. */
export function eachWord(text: string, visit: (word: string, kind: WordKind) => void): void {
  const folded = foldText(text);
  let previous = "";
  let previousEnd = -2;
  for (const match of folded.matchAll(NOT_ASCII.test(folded) ? TOKEN : ASCII_TOKEN)) {
    const [token, unspaced] = match;
    if (unspaced) {
      eachPair(unspaced, visit);
      continue;
    }
    const lower = token.toLowerCase();
    const word = lower.includes("_") ? lower.replaceAll("_", "") : lower;
    if (word && word.length <= MAX_WORD_LENGTH) visit(word, "whole");
    const parts = word === token ? [] : token.match(IDENTIFIER_PART) ?? [];
    if (parts.length > 1) { for (const part of parts) visit(part.toLowerCase().slice(0, MAX_WORD_LENGTH), "part"); }
    const isJoined = match.index === previousEnd + 1 && "/\\.-".includes(folded.charAt(previousEnd));
    if (isJoined && previous.length + word.length <= MAX_WORD_LENGTH) visit(previous + word, "joined");
    previous = word;
    previousEnd = match.index + token.length;
  }
}

/** Without a dictionary, overlapping pairs of characters stand in for words. One Han character can be a word too. */
function eachPair(run: string, visit: (word: string, kind: WordKind) => void): void {
  const characters = [...run];
  if (characters.length === 1) return visit(run, "whole");
  characters.forEach((character, at) => {
    if (at > 0) visit(characters[at - 1] + character, "whole");
    if (/\p{sc=Han}/u.test(character)) visit(character, "part");
  });
}

/** The form under which a word is indexed. */
export function termOf(word: string): string {
  return /^[a-z]{3,}$/.test(word) ? stemmer(word) : word;
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

export function isVague(term: string): boolean {
  // In Japanese, what is written in hiragana alone is mostly grammar.
  return VAGUE_TERMS.has(term) || /^\p{sc=Hiragana}+$/u.test(term);
}

export function isUnspaced(word: string): boolean {
  return UNSPACED_START.test(word);
}

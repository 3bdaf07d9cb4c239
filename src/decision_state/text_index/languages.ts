// Snowball stems for languages other than English. A record in one of them is indexed under these as well as under its
// plain terms, and a query is stemmed for each language that the store holds. So English records are left as they are.
import { stemmer as arabic } from "@orama/stemmers/arabic";
import { stemmer as danish } from "@orama/stemmers/danish";
import { stemmer as dutch } from "@orama/stemmers/dutch";
import { stemmer as finnish } from "@orama/stemmers/finnish";
import { stemmer as french } from "@orama/stemmers/french";
import { stemmer as german } from "@orama/stemmers/german";
import { stemmer as greek } from "@orama/stemmers/greek";
import { stemmer as hungarian } from "@orama/stemmers/hungarian";
import { stemmer as italian } from "@orama/stemmers/italian";
import { stemmer as norwegian } from "@orama/stemmers/norwegian";
import { stemmer as portuguese } from "@orama/stemmers/portuguese";
import { stemmer as romanian } from "@orama/stemmers/romanian";
import { stemmer as russian } from "@orama/stemmers/russian";
import { stemmer as spanish } from "@orama/stemmers/spanish";
import { stemmer as swedish } from "@orama/stemmers/swedish";
import { stemmer as turkish } from "@orama/stemmers/turkish";
import { stopwords as arabicStopWords } from "@orama/stopwords/arabic";
import { stopwords as danishStopWords } from "@orama/stopwords/danish";
import { stopwords as dutchStopWords } from "@orama/stopwords/dutch";
import { stopwords as finnishStopWords } from "@orama/stopwords/finnish";
import { stopwords as frenchStopWords } from "@orama/stopwords/french";
import { stopwords as germanStopWords } from "@orama/stopwords/german";
import { stopwords as greekStopWords } from "@orama/stopwords/greek";
import { stopwords as hungarianStopWords } from "@orama/stopwords/hungarian";
import { stopwords as italianStopWords } from "@orama/stopwords/italian";
import { stopwords as norwegianStopWords } from "@orama/stopwords/norwegian";
import { stopwords as portugueseStopWords } from "@orama/stopwords/portuguese";
import { stopwords as romanianStopWords } from "@orama/stopwords/romanian";
import { stopwords as russianStopWords } from "@orama/stopwords/russian";
import { stopwords as spanishStopWords } from "@orama/stopwords/spanish";
import { stopwords as swedishStopWords } from "@orama/stopwords/swedish";
import { stopwords as turkishStopWords } from "@orama/stopwords/turkish";
import { foldText, isStopWord } from "./words.ts";

export interface Language {
  /** The term that marks a record as being in this language. Its stems end in it. */
  mark: string;
  stem(word: string): string;
  stopWords: readonly string[];
  script: RegExp;
}

const LATIN = /\p{sc=Latin}/u;
/** One stop word may be a name, such as "CI" or "OS". */
const LEAST_STOP_WORDS = 2;

export const LANGUAGES: readonly Language[] = [
  { mark: ":de", stem: german, stopWords: germanStopWords, script: LATIN },
  { mark: ":fr", stem: french, stopWords: frenchStopWords, script: LATIN },
  { mark: ":es", stem: spanish, stopWords: spanishStopWords, script: LATIN },
  { mark: ":pt", stem: portuguese, stopWords: portugueseStopWords, script: LATIN },
  { mark: ":it", stem: italian, stopWords: italianStopWords, script: LATIN },
  { mark: ":nl", stem: dutch, stopWords: dutchStopWords, script: LATIN },
  { mark: ":sv", stem: swedish, stopWords: swedishStopWords, script: LATIN },
  { mark: ":no", stem: norwegian, stopWords: norwegianStopWords, script: LATIN },
  { mark: ":da", stem: danish, stopWords: danishStopWords, script: LATIN },
  { mark: ":fi", stem: finnish, stopWords: finnishStopWords, script: LATIN },
  { mark: ":hu", stem: hungarian, stopWords: hungarianStopWords, script: LATIN },
  { mark: ":ro", stem: romanian, stopWords: romanianStopWords, script: LATIN },
  { mark: ":tr", stem: turkish, stopWords: turkishStopWords, script: LATIN },
  { mark: ":ru", stem: russian, stopWords: russianStopWords, script: /\p{sc=Cyrillic}/u },
  { mark: ":el", stem: greek, stopWords: greekStopWords, script: /\p{sc=Greek}/u },
  { mark: ":ar", stem: arabic, stopWords: arabicStopWords, script: /\p{sc=Arabic}/u },
];

const BY_STOP_WORD = new Map<string, Language[]>();
for (const language of LANGUAGES) {
  for (const word of language.stopWords) BY_STOP_WORD.set(word, [...BY_STOP_WORD.get(word) ?? [], language]);
}

/** The words of a text as the stemmers need them: in lower case, with their accents. */
export function spelledWords(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().match(/[\p{L}\p{M}]{2,64}/gu) ?? [];
}

/**
 * The languages whose script the words use. Of those in Latin script, only the ones with the most stop words among them,
 * and more than English has. If they are known to be English or one of `among`, a single stop word is enough.
 */
export function languagesOf(words: readonly string[], among?: readonly Language[]): Language[] {
  const distinct = [...new Set(words)];
  const found = distinct.flatMap((word) => BY_STOP_WORD.get(word) ?? []);
  const count = (language: Language): number => found.filter((other) => other === language).length;
  const { latin = [], other = [] } = Object.groupBy(
    among ?? LANGUAGES,
    ({ script }) => script === LATIN ? "latin" : "other",
  );
  const needed = Math.max(among ? 1 : LEAST_STOP_WORDS, distinct.filter(isStopWord).length + 1, ...latin.map(count));
  const text = distinct.join("");
  return [...latin.filter((language) => count(language) >= needed), ...other.filter(({ script }) => script.test(text))];
}

/** A word's term in each of `languages` whose script it has. */
export function stemTerms(word: string, languages: readonly Language[]): string[] {
  // Russian is mostly typed without the dots.
  return languages.filter(({ script }) => script.test(word))
    .map(({ stem, mark }) => foldText(stem(word.replaceAll("ё", "е"))) + mark);
}

import { comparable } from "./wording.ts";

/** Each month's number by its names, long and short, as they are written in a date. */
const MONTHS = new Map(
  ["en-US", "en-GB", "de", "fr", "es", "pt", "it", "nl", "sv", "pl", "ru", "uk"].flatMap((language) =>
    (["long", "short"] as const).flatMap((month) => {
      const format = new Intl.DateTimeFormat(language, { day: "numeric", month, timeZone: "UTC" });
      return Array.from({ length: 12 }, (_, at): [string, number] => {
        const name = format.formatToParts(Date.UTC(2000, at)).find(({ type }) => type === "month")?.value ?? "";
        return [comparable(name).replace(".", ""), at + 1];
      });
    })
  ),
);
const YEAR_FIRST = /(?<!\d)(\d{4})[-/.年년]\s?(\d\d?)[-/.月월]\s?(\d\d?)(?!\d)/;
const YEAR_LAST = /\b(\d\d?)([-/.])(\d\d?)\2(\d{4})\b/;
const NAMED_MONTH =
  /(?:\b(\d\d?)[a-z]{0,2}[-./\s]+(?:de |of )?)?(?<!\p{L})(\p{L}{3,12})[-.,/\s]+(?:(\d\d?)[a-z]{0,2}[-,/\s]+)?(?:de )?(\d{4})\b/gu;

/** The first date in `text` as `YYYY-MM-DD`. One that could be read in two ways, such as 01/02/2024, is none. */
export function dateIn(text: string): string | undefined {
  const yearFirst = YEAR_FIRST.exec(text) ?? /\b(\d{4})(\d\d)(\d\d)\b/.exec(text);
  if (yearFirst) return isoDate(Number(yearFirst[1]), Number(yearFirst[2]), Number(yearFirst[3]));
  const yearLast = YEAR_LAST.exec(text);
  if (yearLast) {
    const [first, second, year] = [Number(yearLast[1]), Number(yearLast[3]), Number(yearLast[4])];
    if (first > 12 || first === second || yearLast[2] === ".") return isoDate(year, second, first);
    return second > 12 ? isoDate(year, first, second) : undefined;
  }
  for (const [, dayBefore, name = "", dayAfter, year] of comparable(text).matchAll(NAMED_MONTH)) {
    const date = isoDate(Number(year), MONTHS.get(name) ?? NaN, Number(dayBefore ?? dayAfter));
    if (date) return date;
  }
  const [, year, name = "", day] = /\b(\d{4})[-\s](\p{L}+)[-\s](\d\d?)\b/u.exec(comparable(text)) ?? [];
  return isoDate(Number(year), MONTHS.get(name) ?? NaN, Number(day));
}

function isoDate(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = year >= 1900 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? date.toISOString().slice(0, 10) : undefined;
}

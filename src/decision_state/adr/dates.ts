const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const MONTH_NAME = new RegExp(`\\b(${MONTHS.join("|")})`, "i");
const YEAR_FIRST = /(?<!\d)(\d{4})[-/.年]\s?(\d\d?)[-/.月]\s?(\d\d?)(?!\d)/;
const YEAR_LAST = /\b(\d\d?)([-/.])(\d\d?)\2(\d{4})\b/;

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
  const month = MONTHS.indexOf(MONTH_NAME.exec(text)?.[1]?.toLowerCase() ?? "") + 1;
  return isoDate(Number(/\b\d{4}\b/.exec(text)?.[0]), month, Number(/\b\d\d?(?!\d)/.exec(text)?.[0]));
}

function isoDate(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = year >= 1900 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? date.toISOString().slice(0, 10) : undefined;
}

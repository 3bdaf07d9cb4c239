import { clip } from "../../../shared/values.ts";

const LONGEST_TITLE = 90;

/** A date with no time is a day on the calendar, which no time zone may move. */
export function day(date: string | null | undefined): string {
  const time = new Date(date?.length === 10 ? `${date}T12:00` : date ?? NaN);
  return Number.isNaN(time.getTime()) ? date ?? "" : time.toLocaleDateString(undefined, { dateStyle: "medium" });
}

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

export function clock(timestamp: string): string {
  return CLOCK.format(new Date(timestamp));
}

/** `IN_PROGRESS` as `In progress`. */
export function label(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).toLowerCase().replaceAll("_", " ");
}

/** The facts that are known, on one line. */
export function dotted(...facts: (string | false | null | undefined)[]): string {
  return facts.filter(Boolean).join(" · ");
}

/** With its time zone, since a report is read in other places. */
export function moment(timestamp: string): string {
  const parts = { hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short" } as const;
  return `${day(timestamp)}, ${new Date(timestamp).toLocaleTimeString(undefined, parts)}`;
}

export function shortHash(commit: string): string {
  return commit.slice(0, 8);
}

/** The first line of a brief, cut between words. */
export function titleOf(brief: string): string {
  return clip(brief.trim().split("\n")[0] ?? "", LONGEST_TITLE).replace(/ \S*…$/, "…");
}

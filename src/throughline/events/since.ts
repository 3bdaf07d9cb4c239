const UNIT_MS: readonly [RegExp, number][] = [
  [/^s(ec(ond)?s?)?$/, 1000],
  [/^m(in(ute)?s?)?$/, 60_000],
  [/^h((ou)?rs?)?$/, 3_600_000],
  [/^d(ays?)?$/, 86_400_000],
  [/^w(eeks?)?$/, 604_800_000],
];

/** A time as people type it, in milliseconds since the epoch. One without a zone is local, as the timeline is. */
export function parseSince(typed: string, now: Date): number | undefined {
  const text = typed.trim().toLowerCase();
  const daysBack = ["today", "yesterday"].indexOf(text);
  if (daysBack !== -1) return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysBack).getTime();

  const [, amount, unit = ""] = text.match(/^(\d+(?:\.\d+)?) ?([a-z]+)(?: ago)?$/) ?? [];
  const unitMs = UNIT_MS.find(([pattern]) => pattern.test(unit))?.[1];
  if (unitMs) return now.getTime() - Number(amount) * unitMs;

  const [, day, time = "00:00"] = text.match(/^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d[\d:.]*(?:z|[+-]\d\d:?\d\d)?))?$/) ??
    [];
  // The parser would take 30 February for a day in March.
  if (!day || new Date(day).getUTCDate() !== Number(day.slice(-2))) return undefined;
  const parsed = Date.parse(`${day}T${time.toUpperCase()}`);
  return Number.isNaN(parsed) ? undefined : parsed;
}

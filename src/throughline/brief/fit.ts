import { counted } from "../../shared/amounts.ts";
import { clip } from "../../shared/values.ts";
import type { Section } from "./sections.ts";

/** Every section gets its first line before any gets a second, so that 500 blockers cannot hide the next call. */
const ROUNDS = [1, 3, 6, 12, 25, Infinity];
const FILLER_LINES = 3;
/** In a brief shorter than this, the note on what was left out does not say where to find it. */
const ROOM_FOR_DIRECTIONS = 1500;

/** The text, which is at most `maxChars` long, and empty if the sections have nothing to tell. */
export function fitBrief(heading: string, sections: readonly Section[], maxChars: number): string {
  if (sections.every((section) => totalOf(section) === 0)) return "";
  const shown = new Map(sections.map((section) => [section, 0]));
  const text = (): string => render(heading, shown, maxChars >= ROOM_FOR_DIRECTIONS);

  function grow(section: Section, upTo: number): void {
    const fits = (count: number): boolean => shown.set(section, count) && text().length <= maxChars;
    let [low, high] = [shown.get(section) ?? 0, Math.min(upTo, section.lines.length)];
    // A whole section needs no note, so it may fit where one line fewer does not.
    if (low < high && fits(high)) return;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      [low, high] = fits(middle) ? [middle, high] : [low, middle - 1];
    }
    shown.set(section, low);
  }

  for (const lines of ROUNDS) {
    for (const section of sections) grow(section, section.isFiller ? Math.min(lines, FILLER_LINES) : lines);
  }
  for (const section of sections) grow(section, Infinity);
  if (text().length <= maxChars) return text();
  return maxChars > 0 ? clip(`Everything is left out. Raise --max-chars. ${leftOut(shown, false)}`, maxChars) : "";
}

function totalOf({ total = 0, lines }: Section): number {
  return Math.max(total, lines.length);
}

function render(heading: string, shown: Map<Section, number>, withDirections: boolean): string {
  const blocks = [...shown].filter(([, count]) => count > 0)
    .map(([{ title, lines }, count]) => [`${title}:`, ...lines.slice(0, count)].join("\n- "));
  return [heading, ...blocks, leftOut(shown, withDirections)].filter(Boolean).join("\n\n");
}

function leftOut(shown: Map<Section, number>, withDirections: boolean): string {
  const notes = [...shown].flatMap(([section, count]) => {
    const missing = totalOf(section) - count;
    const noun = count > 0 ? `more ${section.noun}` : section.noun;
    return missing > 0 ? counted(missing, noun) + (withDirections ? ` (${section.rest})` : "") : [];
  });
  return notes.length > 0 ? `Left out: ${notes.join(", ")}.` : "";
}

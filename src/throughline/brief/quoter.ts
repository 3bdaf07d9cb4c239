// Stored text reaches a model through the brief, so it stays on one line and inside quotes that it cannot close.
import { printable } from "../../shared/cli/output.ts";
import { clip, oneLine } from "../../shared/values.ts";

export interface Quoter {
  text(text: string): string;
  /** As `text`, but shorter. */
  title(text: string): string;
  /** An id, a status or the like, which needs no quotes while it is one plain word. */
  name(text: string): string;
  /** Those of the names that are not empty, in brackets. */
  aside(...names: string[]): string;
}

/** No one text may take more than a tenth of a brief, unless that would leave too little of it to recognise. */
export function quoterFor(maxChars: number): Quoter {
  const longest = Math.max(100, Math.floor(maxChars / 10));
  const quoted = (text: string, length: number): string => {
    // Clients wrap the text in a tag, such as <system-reminder>, which it must not be able to close.
    const escaped = (kept: number): string =>
      printable(JSON.stringify(clip(oneLine(text), kept))).replaceAll("</", "<\\/");
    // An escape takes up to six characters.
    return escaped(length).length <= 1.5 * length ? escaped(length) : escaped(Math.floor(length / 4));
  };
  const name = (text: string): string => /^[\w./:-]{1,100}$/.test(text) ? text : quoted(text, 60);
  return {
    text: (text) => quoted(text, longest),
    title: (text) => quoted(text, Math.floor(longest / 2)),
    name,
    aside: (...names) => names.filter(Boolean).map(name).join(", ").replace(/^.+$/, " ($&)"),
  };
}

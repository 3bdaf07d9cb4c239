import { clip } from "../shared/values.ts";

/** The end of a text, where a test run has its verdict. */
export function tail(text: string, characters: number): string {
  return text.length <= characters ? text : `…${text.slice(1 - characters).replace(/^[\udc00-\udfff]/, "")}`;
}

/** The start and the end of a long text. */
export function excerpt(text: string, characters: number): string {
  if (text.length <= characters) return text;
  return `${clip(text, characters / 2)}\n[${text.length - characters} characters left out]\n${
    tail(text, characters / 2)
  }`;
}

/** A few names for a message. */
export function listed(names: readonly string[], most: number = 5): string {
  const more = names.length > most ? ` and ${names.length - most} more` : "";
  return names.slice(0, most).map((name) => clip(name, 120)).join(", ") + more;
}

/** The lines that are not blank, without their indentation or a comma at the end. */
export function bareLines(text: string = ""): string[] {
  return text.split("\n").map((line) => line.trim().replace(/,$/, "")).filter(Boolean);
}

/** Whether `text` still has these lines, in order. Indentation and a comma at the end may differ. */
export function keepsLines(text: string | undefined, lines: readonly string[]): boolean {
  const present = bareLines(text);
  let at = -1;
  return bareLines(lines.join("\n")).every((line) => (at = present.indexOf(line, at + 1)) !== -1);
}

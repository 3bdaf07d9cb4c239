import { isObject, type JsonObject } from "../../shared/values.ts";
import { listOf, textOf, textsOf } from "./stored_values.ts";

export type Alternative = { option: string; reason?: string };

/** What a decision says, as opposed to where it came from and what it links to. */
export type DecisionFields = {
  decision: string;
  rationale?: string;
  context?: string;
  alternatives: Alternative[];
  consequences: string[];
  tags: string[];
  files: string[];
  /** Phrases that say when to recall it. */
  applies_when: string[];
};

/** The alternatives without the one that `decision` chose, which MADR lists among the options considered. */
export function withoutChosen<Item>(alternatives: Item[], decision: string | undefined): Item[] {
  const options = alternatives.map((item) => plainWords(textOf(isObject(item) ? item.option : item)));
  const named = /^[ *_]*chosen options?[ *_]*:\s*(.+?)(?:\b(?:because|since)\b|["”]\.|$)/im.exec(decision ?? "")?.[1];
  const chosen = plainWords(named ?? decision);
  if (chosen === "") return alternatives;
  if (options.includes(chosen)) return alternatives.filter((_, at) => options[at] !== chosen);
  // The outcome often shortens the option, as "Option 4" for "Option 4: One interface", or adds to it.
  const alike = options.filter((option) =>
    named && (`${option} `.startsWith(`${chosen} `) || chosen.startsWith(`${option} `))
  );
  return alike.length === 1 ? alternatives.filter((_, at) => options[at] !== alike[0]) : alternatives;
}

/** Without markup, punctuation or a leading "Option". The signs of C++ and C# stay. */
function plainWords(text: string = ""): string {
  const words = text.replace(/\]\([^)]*\)/g, "").toLowerCase().match(/[\p{L}\p{N}]+[+#]*/gu) ?? [];
  return words.join(" ").replace(/^option /, "");
}

/** Reads those fields from a stored record, whoever wrote it. */
export function decisionFields(record: JsonObject): DecisionFields {
  const prose = (value: unknown): string | undefined => textsOf(value).join("\n\n") || undefined;
  return {
    decision: prose(record.decision) ?? "",
    rationale: prose(record.rationale),
    context: prose(record.context),
    alternatives: listOf(record.alternatives).flatMap((item) => {
      const option = textOf(isObject(item) ? item.option : item);
      return option ? { option, reason: isObject(item) ? textOf(item.reason) : undefined } : [];
    }),
    consequences: textsOf(record.consequences),
    tags: textsOf(record.tags),
    files: textsOf(record.files),
    applies_when: textsOf(record.applies_when),
  };
}

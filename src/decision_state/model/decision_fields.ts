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

/** A record's alternatives as stored, less the one that it chose: MADR lists that among the options considered. */
export function withoutChosen(record: JsonObject): unknown[] {
  const words = (text: string = ""): string =>
    text.replace(/\]\([^)]*\)/g, "").toLowerCase().match(/[\p{L}\p{N}+#]+/gu)?.join(" ") ?? "";
  const decision = textOf(record.decision);
  const chosen = /^[ *_]*chosen option[ *_]*:(.+?)(?:\bbecause\b|\bsince\b|$)/im.exec(decision ?? "")?.[1];
  const names = [chosen, decision].map(words).filter(Boolean);
  return listOf(record.alternatives).filter((item) =>
    !names.includes(words(textOf(isObject(item) ? item.option : item)))
  );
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

import { quote } from "../values.ts";
import { type Invocation, UsageError } from "./program.ts";

/** The value of an option that must be a whole number. @throws {UsageError} */
export function wholeNumberOption(invocation: Invocation, name: string): number | undefined {
  const text = invocation.value(name);
  if (text === undefined) return undefined;
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new UsageError(`--${name} needs a whole number, not ${quote(text)}.`);
}

/** The value of an option that must be one of `choices`. @throws {UsageError} */
export function choiceOption<Choice extends string>(
  invocation: Invocation,
  name: string,
  choices: readonly Choice[],
): Choice | undefined {
  const typed = invocation.value(name);
  return typed === undefined ? undefined : choiceNamed(name, typed, choices);
}

/** The choices that a repeatable option names. One value may hold several. @throws {UsageError} */
export function choicesOption<Choice extends string>(
  invocation: Invocation,
  name: string,
  choices: readonly Choice[],
): Choice[] {
  return listOption(invocation, name).map((typed) => choiceNamed(name, typed, choices));
}

/** The words of a repeatable option, between which there may be commas or spaces. */
export function listOption(invocation: Invocation, name: string): string[] {
  return invocation.values(name).flatMap((value) => value.split(/[\s,]+/)).filter(Boolean);
}

/** Letter case is ignored, and `_` stands for `-`. @throws {UsageError} */
function choiceNamed<Choice extends string>(option: string, typed: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((known) => known === typed.trim().toLowerCase().replaceAll("_", "-"));
  if (choice) return choice;
  throw new UsageError(`--${option} cannot be ${quote(typed)}. Choose from: ${choices.join(", ")}.`);
}

import { parseArgs } from "node:util";
import { ownValue, quote } from "../values.ts";
import { type Invocation, type Option, type Options, UsageError } from "./program.ts";

function read(args: readonly string[], options: Options): { values: Record<string, unknown>; positionals: string[] } {
  const kinds = Object.entries(options).flatMap(([name, { value }]) => {
    const kind = { type: value === undefined ? "boolean" as const : "string" as const, multiple: true };
    return [[name, kind] as const, [name.replaceAll("-", "_"), kind] as const];
  });
  const known = { ...Object.fromEntries(kinds), help: { type: "boolean" as const, short: "h" } };
  // An option that takes true or false may also stand alone.
  const isBare = (arg: string, next = "-"): boolean =>
    next.startsWith("-") && arg.startsWith("--") && ownValue(options, arg.slice(2))?.value === "true|false";
  // No option has a space in its name, so "- an item" is text. A NUL, which no argument can hold, hides its dash.
  const masked = args.map((arg, at) => isBare(arg, args[at + 1]) ? `${arg}=true` : arg.replace(/^(?=-[^=]*\s)/, "\0"));
  const unmask = (text: string): string => text.replace("\0", "");
  // Not strict: its messages give no remedy.
  const { values, positionals } = parseArgs({ args: masked, options: known, strict: false, allowPositionals: true });
  const unmasked = Object.entries(values).map(([name, found]) => [
    name,
    [found].flat().map((value) => typeof value === "string" ? unmask(value) : value),
  ]);
  return { values: Object.fromEntries(unmasked), positionals: positionals.map(unmask) };
}

/** The subcommand: the first argument that is neither an option nor an option's value. */
export function firstOperand(args: readonly string[], options: Options): string | undefined {
  return read(args, options).positionals[0];
}

/** `--some_name` is read as `--some-name`. The subcommand is not among the operands. @throws {UsageError} */
export function parseOptions(args: readonly string[], options: Options): Invocation {
  const { values, positionals } = read(args, options);
  const given = new Map<string, string[]>();
  for (const [typed, found] of Object.entries(values)) {
    const name = typed.replaceAll("_", "-");
    const option = ownValue(options, name);
    if (!option) {
      const valid = Object.keys(options).map((known) => `--${known}`).join(", ");
      throw new UsageError(`Unknown option ${quote(typed)}. The options are: ${valid}.`);
    }
    const texts = [...given.get(name) ?? [], ...checkedValues(typed, option, [found].flat(), args)];
    if (texts.length > 1 && !option.repeatable) throw new UsageError(`--${name} was given twice. Give it once.`);
    given.set(name, texts);
  }
  return {
    operands: positionals.slice(1),
    afterDashes: args.includes("--") ? args.slice(args.indexOf("--") + 1) : [],
    has: (name) => given.has(name),
    value: (name) => given.get(name)?.[0],
    values: (name) => given.get(name) ?? [],
  };
}

function checkedValues(name: string, option: Option, found: unknown[], args: readonly string[]): string[] {
  const texts = found.filter((value) => typeof value === "string");
  if (option.value === undefined) {
    if (texts.length > 0) throw new UsageError(`--${name} takes no value.`);
    return [];
  }
  const swallowedAnOption = texts.some((text) => /^--[\w-]*$/.test(text) && !args.includes(`--${name}=${text}`));
  if (texts.length < found.length || swallowedAnOption) {
    throw new UsageError(`--${name} needs a value. For one that starts with two dashes, write --${name}=VALUE.`);
  }
  return texts;
}

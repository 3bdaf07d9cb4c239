// `manifestation prove`
import { resolve } from "node:path";
import { choiceOption } from "../../shared/cli/option_values.ts";
import { printEnvelope, printNotice } from "../../shared/cli/output.ts";
import { type Invocation, UsageError } from "../../shared/cli/program.ts";
import { success, type Warning } from "../../shared/tools/envelope.ts";
import { openRepository } from "../workspace/mod.ts";
import { formatMarkdown, formatText } from "./format.ts";
import { EXIT_CODES } from "./outcome.ts";
import { prove } from "./prove.ts";

export async function runProveCommand(invocation: Invocation): Promise<number> {
  const isMarkdown = choiceOption(invocation, "format", ["text", "markdown"]) === "markdown";
  // An unset variable in a CI script gives an empty value, which must not fall back to the default.
  const empty = ["base", "head", "test", "setup"].find((name) => invocation.value(name)?.trim() === "");
  if (empty) throw new UsageError(`--${empty} is empty. Give it a value, or leave it out.`);
  const options = {
    base: invocation.value("base"),
    head: invocation.value("head"),
    test: invocation.value("test"),
    setup: invocation.value("setup"),
    copy: invocation.values("copy"),
    tests: invocation.values("tests"),
    allow_removed: invocation.values("allow-removed"),
    refactor: invocation.has("refactor"),
    strict: invocation.has("strict"),
  };
  const repository = await openRepository(resolve(invocation.value("project") ?? "."), Deno.env.toObject());
  const warnings: Warning[] = [];
  const outcome = await prove(repository, options, {
    signal: new AbortController().signal,
    progress: printNotice,
    warn: (message) => warnings.push({ message }),
  });
  const render = (): string => isMarkdown ? formatMarkdown(outcome) : formatText(outcome);
  printEnvelope(success(outcome, warnings), { json: invocation.has("json"), render });
  return EXIT_CODES[outcome.verdict];
}

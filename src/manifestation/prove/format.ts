// An outcome as text for a terminal or an agent, and as Markdown for a pull request.
import { codeSpan } from "../../shared/markdown.ts";
import { clip, oneLine } from "../../shared/values.ts";
import { describeLocation, probeCaveats } from "../probes/mod.ts";
import { MEANINGS, type Outcome } from "./outcome.ts";
import { describeCommand } from "./test_command.ts";

const MAX_ITEMS = 8;

/** Labelled lists. The items come from the repository, and are shown as they are. */
function listsOf(outcome: Outcome): [label: string, items: string[]][] {
  const { base, head, command, folder } = outcome;
  const isUnnoticed = outcome.verdict === "unproven" && outcome.probes === null;
  const unusable = outcome.probes?.not_compiled ?? 0;
  const lists: [string, string[]][] = [
    ["change", [`${base.slice(0, 7)}..${head?.slice(0, 7) ?? "working tree"}`]],
    ["command", command === null ? [] : [describeCommand({ command, folder })]],
    ["also run", outcome.also_run],
    ["could not run", outcome.not_run],
    ["failing", outcome.failing],
    ["weakened", outcome.weakened],
    ["fail to pass", outcome.fail_to_pass],
    ["untested", isUnnoticed ? outcome.source_files : outcome.untested.map(describeLocation)],
    ["probes", unusable > 0 ? [`${unusable} did not build or load`] : []],
    ["looks hard-coded", outcome.hard_coded.map((found) => `${describeLocation(found)}: ${found.values.join(", ")}`)],
    ["expectation changed", outcome.changed_expectations],
    ["removed or renamed", outcome.removed],
    ["already failing", outcome.old_failures],
    ["flaky", outcome.flaky],
    ["runner configuration", outcome.config_changes],
  ];
  return lists.filter(([, items]) => items.length > 0);
}

function shown(items: readonly string[], format: (item: string) => string): string[] {
  const lines = items.slice(0, MAX_ITEMS).map((item) => format(clip(oneLine(item), 200)));
  return items.length > MAX_ITEMS ? [...lines, `and ${items.length - MAX_ITEMS} more`] : lines;
}

function caveatsOf({ proves, probes }: Outcome): string[] {
  return proves && probes ? probeCaveats({ proves, counts: probes }) : [];
}

export function formatText(outcome: Outcome): string {
  const lists = listsOf(outcome);
  const width = Math.max(...lists.map(([label]) => label.length));
  const rows = lists.flatMap(([label, items]) =>
    shown(items, String).map((item, index) => `  ${(index === 0 ? label : "").padEnd(width)}  ${item}`)
  );
  const summary = [`${outcome.verdict.toUpperCase()}: ${outcome.reason}`, ...rows].join("\n");
  return [summary, ...caveatsOf(outcome), outcome.output].filter(Boolean).join("\n\n");
}

/** The reason may quote test names, so it goes in a code block. */
export function formatMarkdown(outcome: Outcome): string {
  const { verdict, reason, output } = outcome;
  const lists = listsOf(outcome).map(([label, items]) => {
    const separator = items.length > 1 ? "\n  - " : " ";
    return `- **${label}:**${separator}${shown(items, codeSpan).join(separator)}`;
  });
  const details = verdict === "proven" ? "" : codeBlock([reason, output].filter(Boolean).join("\n\n"));
  return [`### prove: ${verdict}`, MEANINGS[verdict], lists.join("\n"), ...caveatsOf(outcome), details]
    .filter(Boolean).join("\n\n");
}

function codeBlock(text: string): string {
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}text\n${text}\n${fence}`;
}

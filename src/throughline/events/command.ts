import { choicesOption, listOption, wholeNumberOption } from "../../shared/cli/option_values.ts";
import { print, printNotice } from "../../shared/cli/output.ts";
import { type Invocation, UsageError } from "../../shared/cli/program.ts";
import { oneLine, quote } from "../../shared/values.ts";
import { projectRoot } from "../project.ts";
import type { Problem } from "./problems.ts";
import { describe } from "./describe.ts";
import { SOURCES, type TimelineEvent } from "./event.ts";
import { followEvents } from "./follow.ts";
import { latestEvents } from "./latest.ts";
import { findLogs } from "./logs.ts";
import { parseSince } from "./since.ts";

const DEFAULT_LIMIT = 50;
const LINES_PER_WRITE = 1000;

export async function eventsCommand(invocation: Invocation): Promise<number> {
  const root = projectRoot(invocation);
  const sources = choicesOption(invocation, "source", SOURCES);
  const since = sinceOption(invocation);
  const limit = wholeNumberOption(invocation, "limit") ?? (since === undefined ? DEFAULT_LIMIT : Infinity);
  const request = { since, limit, types: listOption(invocation, "type") };
  const json = invocation.has("json");
  const warned = new Set<string>();

  function show(events: TimelineEvent[], problems: Problem[]): void {
    for (let at = 0; at < events.length; at += LINES_PER_WRITE) {
      const batch = events.slice(at, at + LINES_PER_WRITE);
      print(batch.map((event) => json ? JSON.stringify(describe(event)) : lineOf(event)).join("\n"));
    }
    for (const { source, message } of problems) {
      if (!warned.has(message)) printNotice(`warning: ${source}: ${message}`);
      warned.add(message);
    }
  }

  if (invocation.has("follow")) {
    for await (const { events, problems } of followEvents(root, sources, request)) show(events, problems);
  } else {
    const problems: Problem[] = [];
    const events = await latestEvents(await findLogs(root, sources, problems), request, problems);
    show(events, problems);
    if (events.length === 0 && !json && limit > 0) printNotice(`No events found for ${root}.`);
  }
  return 0;
}

function lineOf(event: TimelineEvent): string {
  const time = new Date(event.timestamp);
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON() ?? event.timestamp;
  const cells = [local.slice(0, 19).replace("T", " "), event.source.padEnd(14), oneLine(event.type).padEnd(19)];
  const { subject, summary } = describe(event);
  return [...cells, subject, summary].filter(Boolean).join("  ").trimEnd();
}

function sinceOption(invocation: Invocation): number | undefined {
  const text = invocation.value("since");
  const since = text === undefined ? undefined : parseSince(text, new Date());
  if (text === undefined || since !== undefined) return since;
  throw new UsageError(`--since cannot be ${quote(text)}. Write it like 30m, 2h, 7d, yesterday or 2027-01-05T14:00.`);
}

// An event as one line that a person can read. Types that are not known here still show their details.
import { dollars } from "../../shared/amounts.ts";
import { clip, isObject, type JsonObject, oneLine, ownValue } from "../../shared/values.ts";
import type { TimelineEvent } from "./event.ts";
import { inBrackets, joinParts, toText, withLabel } from "./payload_text.ts";

export interface DescribedEvent extends TimelineEvent {
  /** The manifestation project and task that it is about. */
  subject?: string;
  summary: string;
}

const MAX_SUMMARY = 240;

const SENTENCES: Record<string, (payload: JsonObject) => string> = {
  "state.transition": ({ from, to, pass, blockers }) =>
    joinParts(" ", joinParts(" → ", from, to), pass === false && `vetoed: ${toText(blockers)}`),
  "state.mutation": ({ tool, diff }) => joinParts(": ", toText(tool).replace(/^gdd_state__/, ""), change(diff)),

  "decision.recorded": ({ title, status, supersedes }) =>
    joinParts(" ", title, inBrackets(status !== "accepted" && status, withLabel("supersedes", supersedes))),
  "decision.revised": ({ decision_id, changed, reason }) =>
    joinParts(": ", joinParts(" ", decision_id, inBrackets(changed)), reason),
  "evidence.recorded": ({ summary }) => toText(summary),
  "reflection.recorded": ({ outcome, summary }) => joinParts(": ", outcome, summary),
  "session.started": ({ branch }) => withLabel("on", branch),
  "state.updated": ({ changed, reason }) => joinParts(": ", changed, reason),

  "project.started": ({ brief }) => toText(brief),
  "answers.submitted": ({ answers }) => toText(answers),
  "spec.approved": ({ title }) => toText(title),
  "plan.approved": ({ tasks }) => withLabel("tasks", tasks),
  "run.started": ({ until }) => withLabel("until", until),
  "run.stopped": ({ stopped, reason, cost_usd }) => joinParts(" ", reason || stopped, inBrackets(cost(cost_usd))),
  "task.started": ({ title }) => toText(title),
  "task.done": ({ title }) => toText(title),
  "task.blocked": ({ title, findings }) => joinParts(": ", title, firstLines(findings)),
  "attempt.failed": ({ attempt, findings }) => joinParts(": ", withLabel("attempt", attempt), firstLines(findings)),
  "agent.call": ({ role, cost_usd, duration_ms, ...rest }) =>
    joinParts(" ", role, inBrackets(seconds(duration_ms), cost(cost_usd), rest)),
  "agent.report": ({ role, summary, blocked }) => joinParts(": ", role, blocked || summary),
  "commit.made": ({ step, commit, paths }) => joinParts(": ", joinParts(" ", commit, step), paths),
  "command.run": ({ purpose, command, exit_code, timed_out }) =>
    joinParts(
      " ",
      joinParts(": ", purpose, command),
      inBrackets(timed_out ? "timed out" : withLabel("exit", exit_code)),
    ),
  "red.judged": ({ problem, kind }) => withLabel("not RED:", problem) || joinParts(" ", "RED", inBrackets(kind)),
  "green.judged": ({ problem }) => toText(problem) || "GREEN",
  "replay.judged": ({ replay }) => toText(replay),
  "review.judged": ({ verdict, findings }) => joinParts(": ", verdict, firstLines(findings)),
  "gate.judged": ({ passed }) => passed ? "passed" : "failed",

  call: ({ tool, task }) => joinParts(" ", tool, task),
  result: ({ tool, task, ok, error }) =>
    joinParts(" ", tool, task, ok === false ? `failed: ${toText(error)}` : ok && "ok"),
  verdict: ({ task, verdict, detail }) => joinParts(": ", joinParts(" ", task, verdict), detail),
};

export function describe(event: TimelineEvent): DescribedEvent {
  const { project_id, task_id, ...details } = event.payload;
  const [subject = "", summary = ""] = [
    joinParts("/", project_id, task_id),
    ownValue(SENTENCES, event.type)?.(details) || toText(details),
  ].map((text) => clip(oneLine(text), MAX_SUMMARY));
  return { ...event, ...subject && { subject }, summary };
}

/** An added or removed entry is shown by its id and text, and any other change as a diff. */
function change(diff: unknown): string {
  const entry = isObject(diff) && Object.values(diff).filter(isObject).find(({ text }) => typeof text === "string");
  if (entry) return joinParts(" ", entry.id, entry.text, inBrackets(entry.status));
  return toText(isObject(diff) && isObject(diff.diff) ? diff.diff : diff);
}

/** Test output may follow the first line of a finding. */
function firstLines(findings: unknown): string {
  return joinParts("; ", ...[findings].flat().map((finding) => toText(finding).split("\n")[0]));
}

function cost(amount: unknown): string {
  return typeof amount === "number" && amount > 0 ? dollars(amount) : "";
}

function seconds(ms: unknown): string {
  return typeof ms === "number" ? `${(ms / 1000).toFixed(1)} s` : "";
}

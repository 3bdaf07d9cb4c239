// An event as one line that a person can read. Types that are not known here still show their details.
import { dollars } from "../../shared/amounts.ts";
import { clip, isObject, type JsonObject, oneLine, ownValue } from "../../shared/values.ts";
import type { TimelineEvent } from "./event.ts";
import { aside, joined, labelled, words } from "./words.ts";

export interface DescribedEvent extends TimelineEvent {
  /** The manifestation project and task that it is about. */
  subject?: string;
  summary: string;
}

const MAX_SUMMARY = 240;

const SENTENCES: Record<string, (payload: JsonObject) => string> = {
  "state.transition": ({ from, to, pass, blockers }) =>
    joined(" ", joined(" → ", from, to), pass === false && `vetoed: ${words(blockers)}`),
  "state.mutation": ({ tool, diff }) => joined(": ", words(tool).replace(/^gdd_state__/, ""), change(diff)),

  "decision.recorded": ({ title, status, supersedes }) =>
    joined(" ", title, aside(status !== "accepted" && status, labelled("supersedes", supersedes))),
  "decision.revised": ({ decision_id, changed, reason }) => joined(": ", joined(" ", decision_id, aside(changed)), reason),
  "evidence.recorded": ({ summary }) => words(summary),
  "reflection.recorded": ({ outcome, summary }) => joined(": ", outcome, summary),
  "session.started": ({ branch }) => labelled("on", branch),
  "state.updated": ({ changed, reason }) => joined(": ", changed, reason),

  "project.started": ({ brief }) => words(brief),
  "answers.submitted": ({ answers }) => words(answers),
  "spec.approved": ({ title }) => words(title),
  "plan.approved": ({ tasks }) => labelled("tasks", tasks),
  "run.started": ({ until }) => labelled("until", until),
  "run.stopped": ({ stopped, reason, cost_usd }) => joined(" ", reason || stopped, aside(cost(cost_usd))),
  "task.started": ({ title }) => words(title),
  "task.done": ({ title }) => words(title),
  "task.blocked": ({ title, findings }) => joined(": ", title, firstLines(findings)),
  "attempt.failed": ({ attempt, findings }) => joined(": ", labelled("attempt", attempt), firstLines(findings)),
  "agent.call": ({ role, cost_usd, duration_ms, ...rest }) =>
    joined(" ", role, aside(seconds(duration_ms), cost(cost_usd), rest)),
  "agent.report": ({ role, summary, blocked }) => joined(": ", role, blocked || summary),
  "commit.made": ({ step, commit, paths }) => joined(": ", joined(" ", commit, step), paths),
  "command.run": ({ purpose, command, exit_code, timed_out }) =>
    joined(" ", joined(": ", purpose, command), aside(timed_out ? "timed out" : labelled("exit", exit_code))),
  "red.judged": ({ problem, kind }) => labelled("not RED:", problem) || joined(" ", "RED", aside(kind)),
  "green.judged": ({ problem }) => labelled("not GREEN:", problem) || "GREEN",
  "replay.judged": ({ replay }) => words(replay),
  "review.judged": ({ verdict, findings }) => joined(": ", verdict, firstLines(findings)),
  "gate.judged": ({ passed }) => passed ? "passed" : "failed",

  call: ({ tool, task }) => joined(" ", tool, task),
  result: ({ tool, task, ok, error }) => joined(" ", tool, task, ok === false ? `failed: ${words(error)}` : ok && "ok"),
  verdict: ({ task, verdict, detail }) => joined(": ", joined(" ", task, verdict), detail),
};

export function describe(event: TimelineEvent): DescribedEvent {
  const { project_id, task_id, ...details } = event.payload;
  const [subject = "", summary = ""] = [
    joined("/", project_id, task_id),
    ownValue(SENTENCES, event.type)?.(details) || words(details),
  ].map((text) => clip(oneLine(text), MAX_SUMMARY));
  return { ...event, ...subject && { subject }, summary };
}

/** An entry that was added or removed speaks for itself. */
function change(diff: unknown): string {
  const entry = isObject(diff) && Object.values(diff).filter(isObject).find(({ text }) => typeof text === "string");
  if (entry) return joined(" ", entry.id, entry.text, aside(entry.status));
  return words(isObject(diff) && isObject(diff.diff) ? diff.diff : diff);
}

/** Test output may follow the first line of a finding. */
function firstLines(findings: unknown): string {
  return joined("; ", ...[findings].flat().map((finding) => words(finding).split("\n")[0]));
}

function cost(amount: unknown): string {
  return typeof amount === "number" && amount > 0 ? dollars(amount) : "";
}

function seconds(ms: unknown): string {
  return typeof ms === "number" ? `${(ms / 1000).toFixed(1)} s` : "";
}

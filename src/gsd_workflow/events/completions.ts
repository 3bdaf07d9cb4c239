// What became of each task's completion, judged from events alone.
import type { JsonObject } from "../../shared/values.ts";

const VERDICTS = ["landed", "staged", "blocked", "rejected", "unknown", "missing"] as const;

export type Verdict = typeof VERDICTS[number];

export type Completion = {
  /** `MILESTONE/SLICE/TASK`, or `null` for a call that did not give all three ids. */
  task: string | null;
  verdict: Verdict;
  /** The evidence, as a sentence. */
  detail: string;
  /** When the deciding event was logged. */
  ts?: string;
  /** Set where a completion was accepted and then undone on purpose. */
  reopened?: true;
};

export const COMPLETION_TOOLS: readonly string[] = ["gsd_task_complete", "gsd_complete_task"];
const REOPEN_TOOLS: readonly string[] = ["gsd_task_reopen", "gsd_reopen_task"];

const OUTSIDE_AUTO_MODE = /requires a running or replay-matched Attempt|completion lifecycle is missing/;

interface History {
  accepted?: Completion;
  failed?: Completion;
  unanswered: Map<string, Completion>;
}

export function hasLanded({ verdict }: Pick<Completion, "verdict">): boolean {
  return verdict === "landed" || verdict === "staged";
}

export function neverCalled(task: string): Completion {
  return { task, verdict: "missing", detail: "No completion for this task reached GSD." };
}

/** One verdict for each task whose completion was attempted or expected, in order of first mention. */
export function judgeCompletions(events: readonly JsonObject[]): Completion[] {
  const histories = new Map<string | null, History>();
  for (const event of events) {
    if (typeof event.reopens === "string") {
      for (const [task, history] of histories) {
        if (task?.startsWith(`${event.reopens}/`)) noteReopen(history, event, subjectOf(task, event));
      }
      continue;
    }
    const task = typeof event.task === "string" ? event.task : null;
    const history: History = histories.get(task) ?? { unanswered: new Map() };
    const isAttempt = COMPLETION_TOOLS.includes(String(event.tool));
    // A call without its ids does not count once a later call has given them.
    if (task !== null && event.type === (isAttempt ? "call" : "verdict")) histories.delete(null);
    if (isAttempt) noteAttempt(history, event, subjectOf(task, event));
    else if (REOPEN_TOOLS.includes(String(event.tool))) noteReopen(history, event, subjectOf(task, event));
    else if (event.type === "verdict") noteVerdict(history, event, subjectOf(task, event));
    else continue;
    histories.set(task, history);
  }
  // A success outranks any error, and a call that got no answer may have been one.
  return [...histories.values()].flatMap(({ accepted, unanswered, failed }) =>
    accepted ?? [...unanswered.values()].at(-1) ?? failed ?? []
  );
}

type Subject = Pick<Completion, "task" | "ts">;

function subjectOf(task: string | null, { ts }: JsonObject): Subject {
  return { task, ...typeof ts === "string" && { ts } };
}

function noteAttempt(history: History, event: JsonObject, subject: Subject): void {
  const call = `${event.pid} ${event.call}`;
  if (event.type === "call") {
    const detail = "The call reached GSD and was never answered. Check the task's status in GSD.";
    history.unanswered.set(call, { ...subject, verdict: "unknown", detail });
  } else if (event.type === "result") {
    history.unanswered.delete(call);
    if (event.ok === true) history.accepted = { ...subject, ...acceptedAs(event) };
    else history.failed = { ...subject, verdict: "rejected", detail: describeRefusal(event.error) };
  }
}

/** With `keepCompleted`, current GSD reopens a milestone and resets no task. */
function noteReopen(history: History, { ok, reopens, tasksReset }: JsonObject, subject: Subject): void {
  if (ok !== true || tasksReset === 0 || !history.accepted) return;
  const detail = `The task was completed and then ${reopens ? `reset by reopening ${reopens}` : "reopened"}.`;
  settle(history, { ...subject, verdict: "missing", detail, reopened: true });
}

function describeRefusal(error: unknown): string {
  const remedy = OUTSIDE_AUTO_MODE.test(String(error))
    ? " This GSD accepts a completion only for a task that its auto mode is running. " +
      "Run gsd-workflow pi-extension --install, then in gsd choose /model kiro/auto and start /gsd auto."
    : "";
  return `GSD refused it: ${JSON.stringify(error)}${remedy}`;
}

function acceptedAs({ nextStage, blocker }: JsonObject): Pick<Completion, "verdict" | "detail"> {
  // GSD 3.0 records a blocker without naming a stage.
  if (nextStage === "route" || blocker === true) return { verdict: "blocked", detail: "GSD recorded a blocker." };
  if (nextStage === undefined) return { verdict: "landed", detail: "GSD recorded the completion." };
  if (nextStage === "verify") return { verdict: "staged", detail: "GSD accepted it, and has yet to verify it." };
  const detail = `GSD answered with the unknown stage ${JSON.stringify(nextStage)}. Check the task's status in GSD.`;
  return { verdict: "unknown", detail };
}

/** A turn's calls are logged in a private file, so its verdict is all that the lasting log knows of them. */
function noteVerdict(history: History, event: JsonObject, subject: Subject): void {
  const verdict = VERDICTS.find((known) => known === event.verdict);
  if (!verdict) return;
  const reopened = event.reopened === true;
  const completion: Completion = { ...subject, verdict, detail: String(event.detail), ...reopened && { reopened } };
  if (hasLanded(completion) || verdict === "blocked") history.accepted = completion;
  else if (reopened || !history.accepted) settle(history, completion);
}

function settle(history: History, failed: Completion): void {
  history.accepted = undefined;
  history.failed = failed;
  history.unanswered.clear();
}

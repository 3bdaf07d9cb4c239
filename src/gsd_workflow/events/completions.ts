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
    const task = typeof event.task === "string" ? event.task : null;
    const history: History = histories.get(task) ?? { unanswered: new Map() };
    const about = { task, ...typeof event.ts === "string" && { ts: event.ts } };
    const isAttempt = COMPLETION_TOOLS.includes(String(event.tool));
    // A call without its ids is a slip that a later, whole call has corrected.
    if (task !== null && event.type === (isAttempt ? "call" : "verdict")) histories.delete(null);
    if (isAttempt) noteAttempt(history, event, about);
    else if (REOPEN_TOOLS.includes(String(event.tool)) && event.ok === true && history.accepted) {
      const detail = "The task was completed and then reopened.";
      settle(history, { ...about, verdict: "missing", detail, reopened: true });
    } else if (event.type === "verdict") noteVerdict(history, event, about);
    else continue;
    histories.set(task, history);
  }
  // A success outranks any error, and a call that got no answer may have been one.
  return [...histories.values()].flatMap(({ accepted, unanswered, failed }) =>
    accepted ?? [...unanswered.values()].at(-1) ?? failed ?? []
  );
}

type About = Pick<Completion, "task" | "ts">;

function noteAttempt(history: History, event: JsonObject, about: About): void {
  const call = `${event.pid} ${event.call}`;
  if (event.type === "call") {
    const detail = "The call reached GSD and was never answered. Check the task's status in GSD.";
    history.unanswered.set(call, { ...about, verdict: "unknown", detail });
  } else if (event.type === "result") {
    history.unanswered.delete(call);
    if (event.ok === true) history.accepted = { ...about, ...acceptedAs(event.nextStage) };
    else history.failed = { ...about, verdict: "rejected", detail: `GSD refused it: ${JSON.stringify(event.error)}` };
  }
}

function acceptedAs(nextStage: unknown): Pick<Completion, "verdict" | "detail"> {
  if (nextStage === undefined) return { verdict: "landed", detail: "GSD recorded the completion." };
  if (nextStage === "verify") return { verdict: "staged", detail: "GSD accepted it, and has yet to verify it." };
  if (nextStage === "route") return { verdict: "blocked", detail: "GSD recorded a blocker." };
  const detail = `GSD answered with the unknown stage ${JSON.stringify(nextStage)}. Check the task's status in GSD.`;
  return { verdict: "unknown", detail };
}

/** A turn's calls are logged in a private file, so its verdict is all that the lasting log knows of them. */
function noteVerdict(history: History, event: JsonObject, about: About): void {
  const verdict = VERDICTS.find((known) => known === event.verdict);
  if (!verdict) return;
  const reopened = event.reopened === true;
  const completion: Completion = { ...about, verdict, detail: String(event.detail), ...reopened && { reopened } };
  if (hasLanded(completion) || verdict === "blocked") history.accepted = completion;
  else if (reopened || !history.accepted) settle(history, completion);
}

function settle(history: History, failed: Completion): void {
  history.accepted = undefined;
  history.failed = failed;
  history.unanswered.clear();
}

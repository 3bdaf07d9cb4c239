// How a state is shown. Colour never stands alone: each mark has a word or a shape as well.
import type { JSX } from "preact";
import type { ProjectSummary, RecordSummary } from "../../api_types.ts";
import { label } from "../format.ts";
import { staleLabel, taskStatus } from "../status.ts";
import { Icon, type IconName } from "./icon.tsx";

export type Tone = "good" | "warn" | "bad" | "accent" | "plain";

const TONES: Partial<Record<Tone, string[]>> = {
  good: ["accepted", "success", "pass", "done", "completed", "available"],
  warn: ["partial", "deprecated", "unknown", "stopped"],
  bad: ["failure", "fail", "unclear", "blocked", "unavailable"],
  accent: ["proposed", "in_progress"],
};

export function toneOf(status: string): string {
  return Object.entries(TONES).find(([, words]) => words.includes(status.toLowerCase()))?.[0] ?? "plain";
}

export function Badge({ tone, children }: { tone: Tone; children: string }): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Status({ word }: { word: string }): JSX.Element {
  return <span class={`badge ${toneOf(word)}`}>{label(word)}</span>;
}

export function Mark({ tone, icon, meaning }: { tone: Tone; icon: IconName; meaning?: string }): JSX.Element {
  return (
    <span class={`mark ${tone}`}>
      <Icon name={icon} meaning={meaning} />
    </span>
  );
}

/** In a list, `accepted` is the usual case, and goes unsaid. */
export function DecisionBadges({ decision, inFull }: { decision: RecordSummary; inFull?: boolean }): JSX.Element {
  const { status, outcome, stale, uncertain } = decision;
  return (
    <>
      {uncertain
        ? <Badge tone="warn">Uncertain</Badge>
        : status && (inFull || status !== "accepted") && <Status word={status} />}
      {outcome && <Status word={outcome} />}
      {stale && <Badge tone="warn">{staleLabel(decision)}</Badge>}
    </>
  );
}

/** Stages on a line. `current` is an index, and one past the end means that all are done. */
export function Steps(
  { steps, current, name }: { steps: readonly string[]; current: number; name: string },
): JSX.Element {
  return (
    <ol class="steps" aria-label={name}>
      {steps.map((step, at) => (
        <li key={step} class={at < current ? "past" : undefined} aria-current={at === current ? "step" : undefined}>
          <span class="node">{at < current && <Icon name="tick" meaning="Done" />}</span>
          {label(step)}
        </li>
      ))}
    </ol>
  );
}

export function doneCount({ tasks }: { tasks: { status: string }[] }): number {
  return tasks.filter(({ status }) => status === "DONE").length;
}

/** One segment for each task. */
export function TaskBar({ project }: { project: ProjectSummary }): JSX.Element {
  return (
    <span class="bar" aria-hidden="true">
      {project.tasks.map((task) => <i key={task.id} class={toneOf(taskStatus(task, project))} />)}
    </span>
  );
}

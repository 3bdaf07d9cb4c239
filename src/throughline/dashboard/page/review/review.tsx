// One project, from its spec to the proof of each task.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { dollars } from "../../../../shared/amounts.ts";
import type { ProjectDetail, TaskDetail } from "../../api_types.ts";
import { shortHash, titleOf } from "../format.ts";
import { Card, Notice, Row, Rows, Unavailable } from "../parts/layout.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { Badge, doneCount, Mark, Status, Steps } from "../parts/marks.tsx";
import { useQuery } from "../query.ts";
import { haltOf } from "../status.ts";
import { TaskGraph } from "./graph.tsx";
import { Spec } from "./spec.tsx";
import { Task } from "./task.tsx";

const PHASES = ["DISCOVERY", "SPEC", "PLAN", "EXECUTE", "DONE"];

export function Review({ id, taskId }: { id: string; taskId?: string }): JSX.Element {
  const { data: project, failure } = useQuery("project", { id });
  // Chosen once, so that the page does not jump from task to task while a run goes on.
  const first = useRef<string | undefined>(undefined);
  if (!project) return <Unavailable what="This project" failure={failure} />;
  const { tasks } = project;
  if (!tasks.some((task) => task.id === first.current)) first.current = mostUrgent(tasks)?.id;
  const shown = tasks.find((task) => task.id === (taskId ?? first.current));
  return (
    <>
      <Summary project={project} />
      <div class="columns">
        <Spec project={project} />
        <Card title="Tasks" aside={tasks.length > 0 && (project.plan_approved ? "Plan approved" : "Plan not approved")}>
          {tasks.length > 0
            ? <TaskGraph project={project} shown={shown} />
            : <p class="none">The plan follows the approved spec.</p>}
        </Card>
      </div>
      <FinalReview project={project} />
      {shown && <Task key={shown.id} project={project} task={shown} isChosen={taskId !== undefined} />}
      {taskId && !shown && (
        <Notice title="Not in this plan">
          The plan has no task <code>{taskId}</code>.
        </Notice>
      )}
    </>
  );
}

function mostUrgent(tasks: TaskDetail[]): TaskDetail | undefined {
  return tasks.find(({ status }) => status === "BLOCKED") ?? tasks.find(({ status }) => status === "IN_PROGRESS") ??
    tasks[0];
}

function Summary({ project }: { project: ProjectDetail }): JSX.Element {
  const { brief, phase, tasks, next, running, branch, tip, cost_usd, tokens, skipped_hooks } = project;
  const halt = haltOf(project);
  const figures = [
    ["Tasks done", tasks.length > 0 ? `${doneCount(project)} of ${tasks.length}` : "0"],
    ["Agent calls", String(project.agent_calls)],
    ["Cost", cost_usd === null ? "Unknown" : dollars(cost_usd)],
    ...tokens ? [["Tokens", tokens.toLocaleString()]] : [],
  ];
  return (
    <section class="card">
      <div class="summary">
        <div>
          <h2>{titleOf(brief)}</h2>
          <p class="badges">
            {running && <Badge tone="accent">Running now</Badge>}
            <span class="detail">{branch}{tip && !running && ` at ${shortHash(tip)}`}</span>
          </p>
          {titleOf(brief) !== brief.trim() && <Markdown text={brief} />}
          {phase === "DONE" && !project.approved_here && (
            <p class="detail">
              Its proofs were not made in this checkout. <code>manifestation verify</code> can check them.
            </p>
          )}
          {skipped_hooks.length > 0 && <p class="detail">Git hooks that did not run: {skipped_hooks.join(", ")}</p>}
        </div>
        <dl class="figures">
          {figures.map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </div>
      <Steps name="Phases" steps={PHASES} current={phase === "DONE" ? PHASES.length : PHASES.indexOf(phase)} />
      {halt && <Notice tone={halt.tone} title={halt.kind}>{halt.reason}</Notice>}
      {next && !running && (
        <p class="gate next">
          <span>To continue, have your agent call</span>
          <code>{next.tool}({JSON.stringify(next.arguments)})</code>
        </p>
      )}
    </section>
  );
}

function FinalReview({ project: { final_review, tip } }: { project: ProjectDetail }): JSX.Element | null {
  if (!final_review) return null;
  const { verdict, findings, commit } = final_review;
  const aside = (
    <span class="badges">
      {commit === tip ? "Of commit" : "Of the earlier commit"} {shortHash(commit)} <Status word={verdict} />
    </span>
  );
  return (
    <Card title="Review of the whole change" aside={aside}>
      <Rows
        items={findings}
        none="The reviewer had no findings."
        row={(finding) => <Row title={finding} mark={<Mark tone="warn" icon="warning" />} />}
      />
    </Card>
  );
}

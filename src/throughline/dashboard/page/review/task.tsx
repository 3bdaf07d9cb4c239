import type { JSX } from "preact";
import { dollars } from "../../../../shared/amounts.ts";
import type { ProjectDetail, TaskDetail } from "../../api_types.ts";
import { dotted } from "../format.ts";
import { CodeBlock } from "../parts/code_block.tsx";
import { Part } from "../parts/layout.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { Badge, Status } from "../parts/marks.tsx";
import { linkTo, useFocusOn } from "../route.ts";
import { taskStatus } from "../status.ts";
import { Checks, TestRuns } from "./checks.tsx";
import { Diff } from "./diff.tsx";
import { progressOf } from "./graph.tsx";

interface Props {
  project: ProjectDetail;
  task: TaskDetail;
}

export function Task({ project, task, isChosen }: Props & { isChosen: boolean }): JSX.Element {
  const { id, title, status, cost_usd, proof, range } = task;
  const article = useFocusOn(isChosen ? id : undefined, "start");
  const sections = project.spec.filter(({ covered_by }) => covered_by.includes(id)).map(({ title }) => title);
  const attempts = <Attempts task={task} />;
  return (
    <article class="card sheet task" ref={article} tabIndex={-1}>
      <h2>{title}</h2>
      <p class="badges">
        <Status word={taskStatus(task, project)} />
        <span class="detail">
          {dotted(
            id,
            progressOf(task, project),
            !!cost_usd && dollars(cost_usd),
            proof?.replay.startsWith("confirmed") && "Confirmed by replay",
          )}
        </span>
      </p>
      <p class="detail">
        {dotted(
          sections.length > 0 && `Covers: ${sections.join(", ")}`,
          task.depends_on.length > 0 && `Depends on: ${task.depends_on.join(", ")}`,
          task.supersedes.length > 0 && `Supersedes: ${task.supersedes.join(", ")}`,
          !!task.removes_tests?.length && `May remove the tests: ${task.removes_tests.join(", ")}`,
        )}
      </p>
      <Markdown text={task.body} />
      {status !== "DONE" && attempts}
      <Checks task={task} />
      <Part title={proof ? "Diff" : "Diff of its work so far, which has not landed"}>
        {range && <Diff key={range} project={project} range={range} untested={proof?.untested ?? []} />}
      </Part>
      <TestRuns task={task} />
      {status === "DONE" && attempts}
      <Neighbours project={project} task={task} />
    </article>
  );
}

/** The attempts that failed, the latest first. Only the one that blocks the task is marked as a failure. */
function Attempts({ task: { history, status } }: Pick<Props, "task">): JSX.Element {
  const failed = history.filter(({ findings }) => findings.length > 0).toReversed();
  return (
    <Part title={status === "DONE" ? "Earlier attempts" : "Failed attempts"}>
      {failed.map(({ number, findings, saved_as }, at) => {
        const blocks = status === "BLOCKED" && at === 0;
        return (
          <div key={number} class={blocks ? "attempt bad" : "attempt plain"}>
            <p class="badges">
              <strong>Attempt {number}</strong>
              {blocks && <Badge tone="bad">Blocked here</Badge>}
              {status === "DONE" && <Badge tone="good">Settled</Badge>}
            </p>
            {findings.map((text, at) => <Finding key={at} text={text} isOpen={blocks} />)}
            {blocks && saved_as && <p class="detail">Its work is kept as {saved_as}</p>}
          </div>
        );
      })}
    </Part>
  );
}

/** The first line says what was wrong, and test output may follow it. */
function Finding({ text, isOpen }: { text: string; isOpen: boolean }): JSX.Element {
  const [problem, ...rest] = text.split("\n");
  const output = rest.join("\n").replace(/^Output:/, "").trim();
  return (
    <div>
      <p>{problem}</p>
      {output && (
        <details open={isOpen}>
          <summary class="link">Details</summary>
          <CodeBlock name="Details of the finding" text={output} />
        </details>
      )}
    </div>
  );
}

function Neighbours({ project: { id, tasks }, task }: Props): JSX.Element | null {
  const at = tasks.indexOf(task);
  const link = (word: string, other: TaskDetail | undefined): JSX.Element =>
    other ? <a class="link" href={linkTo(["projects", id, other.id])}>{word}: {other.title}</a> : <span />;
  if (tasks.length === 1) return null;
  return (
    <nav class="footnote neighbours" aria-label="Other tasks">
      {link("Previous", tasks[at - 1])}
      {link("Next", tasks[at + 1])}
    </nav>
  );
}

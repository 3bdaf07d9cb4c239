import type { JSX } from "preact";
import { counted, dollars } from "../../../../shared/amounts.ts";
import { clip } from "../../../../shared/values.ts";
import type { ProjectDetail, Standing, TaskDetail } from "../../answers.ts";
import { dotted, label } from "../format.ts";
import { Icon } from "../parts/icon.tsx";
import { Card, Empty, Heading, Problems, Rows } from "../parts/layout.tsx";
import { Badge, doneCount, Mark, Steps, toneOf } from "../parts/marks.tsx";
import { linkTo } from "../route.ts";
import { useAnswer } from "../source.ts";
import { Task } from "./task.tsx";

const PHASES = ["DISCOVERY", "SPEC", "PLAN", "EXECUTE", "DONE"];
const LONGEST_TITLE = 90;
const COLUMNS = ["PENDING", "IN_PROGRESS", "BLOCKED", "DONE"];

export function ProjectsView({ standing, id, task }: { standing: Standing; id?: string; task?: string }): JSX.Element {
  const { projects } = standing;
  const problems = standing.problems.filter(({ source }) => source === "manifestation");
  const shown = projects.find((project) => project.id === id) ?? projects[0];
  return (
    <>
      <Heading title="Projects">{shown && "Each feature, from its spec to its proof."}</Heading>
      <Problems problems={problems} />
      {projects.length > 1 && (
        <nav class="chips" aria-label="Projects">
          {projects.map((project) => (
            <a key={project.id} href={linkTo("projects", project.id)} aria-current={project === shown}>
              {project.brief}
            </a>
          ))}
        </nav>
      )}
      {shown && <Project id={shown.id} task={task} />}
      {!shown && problems.length === 0 && (
        <Empty icon="projects" title="No projects yet" command="/manifestation Add a CSV export">
          Tell your agent what to build. The spec, the tasks and their test runs will appear here.
        </Empty>
      )}
    </>
  );
}

function Project({ id, task }: { id: string; task?: string }): JSX.Element | null {
  const { answer: project } = useAnswer("project", { id });
  if (!project) return null;
  const { tasks, spec: chunks } = project;
  const chosen = tasks.find((one) => one.id === task);
  const shown = chosen ?? tasks.find(({ status }) => status === "BLOCKED" || status === "IN_PROGRESS") ?? tasks[0];
  const approved = chunks.filter(({ approved }) => approved).length;
  return (
    <>
      <Summary project={project} />
      {project.questions.length > 0 && (
        <Card title="Questions for you">
          <Rows items={project.questions} row={(question) => <p class="row">{question}</p>} />
        </Card>
      )}
      <Card title="Tasks" aside={shown && (project.plan_approved ? "Plan approved" : "Plan not approved")}>
        {shown ? <Board project={project} shown={shown} /> : <p class="none">The plan follows the approved spec.</p>}
      </Card>
      {shown && <Task task={shown} isChosen={chosen !== undefined} />}
      <Card title="Spec" aside={chunks.length > 0 && `${approved} of ${chunks.length} approved`}>
        <Rows
          items={chunks}
          first={50}
          none="The spec is drafted once the interview is over."
          row={({ title, text, approved }) => (
            <details open={!approved}>
              <summary class="row">
                <Mark tone={approved ? "good" : "plain"} icon={approved ? "pass" : "pending"} />
                <span class="row-text row-title">{title}</span>
                <Badge tone={approved ? "good" : "warn"}>{approved ? "Approved" : "Not approved"}</Badge>
                <Icon name="next" />
              </summary>
              <p class="prose chunk">{text}</p>
            </details>
          )}
        />
      </Card>
    </>
  );
}

function Summary({ project }: { project: ProjectDetail }): JSX.Element {
  const { id, brief, phase, tasks, next, running } = project;
  const title = clip(brief.trim().split("\n")[0] ?? "", LONGEST_TITLE).replace(/ \S*…$/, "…");
  const figures = [
    ["Tasks done", tasks.length > 0 ? `${doneCount(project)} of ${tasks.length}` : "0"],
    ["Agent calls", String(project.agent_calls)],
    ["Cost so far", dollars(project.cost_usd)],
  ];
  return (
    <section class="card">
      <div class="summary">
        <div>
          <h2>{title}</h2>
          <p class="badges">
            <span class="detail">{id}</span>
            {running && <Badge tone="accent">Running now</Badge>}
          </p>
          {title !== brief.trim() && <p class="prose detail">{brief}</p>}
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
      {next && !running && (
        <p class="gate next">
          <span>To continue, have your agent call</span>
          <code>{next.tool}({JSON.stringify(next.arguments)})</code>
        </p>
      )}
    </section>
  );
}

function Board({ project, shown }: { project: ProjectDetail; shown: TaskDetail }): JSX.Element {
  return (
    <div class="board">
      {COLUMNS.map((status) => {
        const tasks = project.tasks.filter((task) => task.status === status);
        return (
          <section key={status} class={tasks.length > 0 ? "lane" : "lane vacant"}>
            <h3 class={toneOf(status)}>
              {label(status)} <span class="detail">{tasks.length}</span>
            </h3>
            {tasks.map(({ id, title, attempts }) => (
              <a key={id} href={linkTo("projects", project.id, id)} aria-current={id === shown.id}>
                <span class="row-title">{title}</span>
                <span class="detail">{dotted(id, attempts > 0 && counted(attempts, "attempt"))}</span>
              </a>
            ))}
          </section>
        );
      })}
    </div>
  );
}

import type { JSX } from "preact";
import type { ProjectDetail } from "../../api_types.ts";
import { dotted } from "../format.ts";
import { Icon, type IconName } from "../parts/icon.tsx";
import { Card, Rows } from "../parts/layout.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { Badge, doneCount, Mark, type Tone, toneOf } from "../parts/marks.tsx";
import { linkTo } from "../route.ts";
import { taskStatus } from "../status.ts";

type Section = ProjectDetail["spec"][number];

/** Each section, with the tasks that cover it. */
export function Spec({ project }: { project: ProjectDetail }): JSX.Element {
  const { spec, tasks } = project;
  const approved = spec.filter((section) => section.approved).length;
  const built = spec.filter((section) => coverageOf(section, project).tone === "good").length;
  const aside = spec.length > 0 &&
    dotted(`${approved} of ${spec.length} approved`, tasks.length > 0 && `${built} built`);
  return (
    <Card title="Spec" aside={aside}>
      <Rows
        items={spec}
        first={50}
        none="The spec is drafted once the interview is over."
        row={(section) => <SpecSection section={section} project={project} />}
      />
    </Card>
  );
}

function SpecSection({ section, project }: { section: Section; project: ProjectDetail }): JSX.Element {
  const { tone, icon, word } = coverageOf(section, project);
  const covering = tasksCovering(section, project);
  return (
    <div class="section">
      <details open={!section.approved}>
        <summary class="row">
          <Mark tone={tone} icon={icon} />
          <span class="row-text row-title">{section.title}</span>
          <Badge tone={tone}>{word}</Badge>
          <Icon name="next" />
        </summary>
        <Markdown text={section.text} />
      </details>
      {project.tasks.length > 0 && (
        <p class="covering detail">
          {covering.length === 0 && "No task covers this section."}
          {covering.map((task) => (
            <a key={task.id} href={linkTo(["projects", project.id, task.id])}>
              <i class={`dot ${toneOf(taskStatus(task, project))}`} />
              {task.title}
            </a>
          ))}
        </p>
      )}
    </div>
  );
}

function tasksCovering({ covered_by }: Section, { tasks }: ProjectDetail): ProjectDetail["tasks"] {
  return tasks.filter(({ id }) => covered_by.includes(id));
}

function coverageOf(section: Section, project: ProjectDetail): { tone: Tone; icon: IconName; word: string } {
  const tasks = tasksCovering(section, project);
  const done = doneCount({ tasks });
  if (!section.approved) return { tone: "warn", icon: "pending", word: "Not approved" };
  if (project.tasks.length === 0) return { tone: "plain", icon: "pending", word: "Approved" };
  if (tasks.length === 0) return { tone: "warn", icon: "warning", word: "Not built" };
  if (done === tasks.length) return { tone: "good", icon: "pass", word: "Built" };
  if (tasks.some(({ status }) => status === "BLOCKED")) return { tone: "bad", icon: "stop", word: "Blocked" };
  return { tone: "plain", icon: "pending", word: done > 0 ? "Partly built" : "Planned" };
}

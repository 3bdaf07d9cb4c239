import type { JSX } from "preact";
import { counted, dollars } from "../../../../shared/amounts.ts";
import type { ProjectOverview, ProjectSummary, RecordSummary } from "../../api_types.ts";
import { day, dotted, label, titleOf } from "../format.ts";
import { Card, Heading, Row, Rows } from "../parts/layout.tsx";
import { DecisionBadges, doneCount, Mark, TaskBar } from "../parts/marks.tsx";
import { linkTo } from "../route.ts";
import { Attention, attentionCount } from "./attention.tsx";
import { pipelineFacts, PipelineSteps } from "./pipeline.tsx";

const RECENT_DECISIONS = 5;

const FIRST_STEPS = [
  { icon: "overview", title: "Connect your agent", detail: "Registers the servers", command: "throughline setup" },
  { icon: "pipeline", title: "Start a design", detail: "Five gated stages", command: "throughline gdd-state init" },
  { icon: "decisions", title: "Keep a decision", detail: "Ask your agent to record it", command: "record_decision" },
  { icon: "projects", title: "Build a feature", detail: "Spec, plan, then tests first", command: "/manifestation" },
] as const;

export function OverviewView({ overview }: { overview: ProjectOverview }): JSX.Element {
  const { pipeline, decisions, projects } = overview;
  const alerts = attentionCount(overview);
  const { constraints = [], goals = [], recent = [] } = decisions ?? {};
  if (!pipeline && alerts + projects.length + constraints.length + goals.length + recent.length === 0) {
    return <Welcome />;
  }
  return (
    <>
      <Heading title="Overview">
        {alerts === 0 ? "Nothing needs attention." : "Where things stand, most urgent first."}
      </Heading>
      <div class="columns overview">
        <div class="stack">
          <Attention overview={overview} />
          {decisions && recent.length > 0 && <RecentDecisions recent={recent} total={decisions.counts.decisions} />}
        </div>
        <div class="stack">
          {pipeline && (
            <Card title="Pipeline" aside={<a href={linkTo(["pipeline"])}>Details</a>}>
              <PipelineSteps pipeline={pipeline} />
              <p class="none gate detail">{dotted(pipeline.cycle, pipelineFacts(pipeline))}</p>
            </Card>
          )}
          {projects.length > 0 && (
            <Card title="Projects">
              <Rows items={projects} first={4} row={(project) => <ProjectRow project={project} />} />
            </Card>
          )}
          <Texts title="Constraints" items={constraints} />
          <Texts title="Goals" items={goals} />
        </div>
      </div>
    </>
  );
}

function RecentDecisions({ recent, total }: { recent: RecordSummary[]; total: number }): JSX.Element {
  return (
    <Card title="Recent decisions" aside={<a href={linkTo(["decisions"])}>{counted(total, "decision")}</a>}>
      <Rows
        items={recent.slice(0, RECENT_DECISIONS)}
        row={(decision) => (
          <Row title={decision.title} detail={day(decision.date)} href={linkTo(["decisions", decision.id])}>
            <DecisionBadges decision={decision} />
          </Row>
        )}
      />
    </Card>
  );
}

function Texts({ title, items }: { title: string; items: string[] }): JSX.Element | null {
  if (items.length === 0) return null;
  return (
    <Card title={title}>
      <Rows items={items} first={5} row={(text) => <p class="row">{text}</p>} />
    </Card>
  );
}

function ProjectRow({ project }: { project: ProjectSummary }): JSX.Element {
  const { id, brief, phase, tasks, running, cost_usd, uncovered, finalVerdict } = project;
  const progress = tasks.length > 0 && `${doneCount(project)} of ${counted(tasks.length, "task")}`;
  const detail = dotted(
    running ? "Running now" : label(phase),
    progress,
    uncovered > 0 && `${counted(uncovered, "spec section")} not built`,
    finalVerdict === "FAIL" && "The final review failed",
    dollars(cost_usd),
  );
  return (
    <Row title={titleOf(brief)} detail={detail} href={linkTo(["projects", id])}>
      <TaskBar project={project} />
    </Row>
  );
}

function Welcome(): JSX.Element {
  return (
    <>
      <Heading title="Overview">Nothing is recorded in this project yet.</Heading>
      <Card title="Get started">
        <Rows
          items={[...FIRST_STEPS]}
          row={({ icon, title, detail, command }) => (
            <Row title={title} detail={detail} mark={<Mark tone="accent" icon={icon} />}>
              <code>{command}</code>
            </Row>
          )}
        />
      </Card>
    </>
  );
}

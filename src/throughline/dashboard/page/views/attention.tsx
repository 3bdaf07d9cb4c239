import type { JSX } from "preact";
import { counted } from "../../../../shared/amounts.ts";
import type { Pipeline, ProjectOverview, ProjectSummary, RecordSummary } from "../../api_types.ts";
import { dotted, label, titleOf } from "../format.ts";
import { Card, Row, Rows } from "../parts/layout.tsx";
import { Badge, Mark } from "../parts/marks.tsx";
import { linkTo } from "../route.ts";
import { haltOf, staleLabel, staleSentence } from "../status.ts";
import { blockerFacts } from "./pipeline.tsx";

interface Item {
  tone: "bad" | "warn";
  kind: string;
  title: string;
  detail: string;
  href?: string;
}

function item(tone: Item["tone"], kind: string, title: string, detail: string, href?: string): Item {
  return { tone, kind, title, detail, href };
}

/** The most urgent first. */
function itemsOf({ problems, pipeline, projects, decisions, completions }: ProjectOverview): Item[] {
  return [
    ...problems.map(({ source, message }) => item("bad", "Unreadable", `${source} has a broken file`, message)),
    ...pipeline ? pipelineItems(pipeline) : [],
    ...projects.flatMap(projectItems),
    ...decisions ? decisionItems(decisions) : [],
    ...completions.map(({ task, verdict, detail, ts }) => {
      const href = linkTo(["timeline"], { source: "gsd-workflow", until: ts });
      return item("warn", label(verdict), `The GSD completion of ${task ?? "a task"} did not land`, detail, href);
    }),
  ].sort((left, right) => Number(right.tone === "bad") - Number(left.tone === "bad"));
}

function pipelineItems({ blockers, mustHaves }: Pipeline): Item[] {
  const href = linkTo(["pipeline"]);
  return [
    ...blockers.map((blocker) => item("bad", "Blocker", blocker.text, blockerFacts(blocker), href)),
    ...mustHaves.filter(({ status }) => status === "fail" || status === "unclear")
      .map(({ id, text, status }) =>
        item("bad", `${status === "fail" ? "Failed" : "Unclear"} must-have`, text, id, href)
      ),
  ];
}

function projectItems(project: ProjectSummary): Item[] {
  const halt = haltOf(project);
  const [name, href, findings] = [titleOf(project.brief), linkTo(["projects", project.id]), project.openFindings];
  return [
    ...halt ? [item(halt.tone, halt.kind, name, halt.reason, href)] : [],
    ...findings.length > 0 ? [item("warn", "Review failed", name, dotted(...findings), href)] : [],
    ...project.tasks.filter(({ status }) => status === "BLOCKED").map(({ id, title, attempts, lastFinding }) => {
      const detail = dotted(counted(attempts, "attempt"), lastFinding);
      return item("bad", "Blocked task", title, detail, linkTo(["projects", project.id, id]));
    }),
  ];
}

function decisionItems({ concerns, unimported }: NonNullable<ProjectOverview["decisions"]>): Item[] {
  const notImported = `${counted(unimported.length, "decision record")} not imported`;
  const remedy = `Run decision-state import-adr for ${unimported.slice(0, 3).join(", ")}`;
  return [
    ...concerns.rivals.map(({ superseded: { id, title }, successors }) => {
      const detail = `Superseded by each of: ${successors.map((one) => one.title).join("; ")}`;
      return item("warn", "Conflict", title, detail, linkTo(["decisions", id]));
    }),
    ...concerns.decisions.map(doubtfulDecision),
    ...unimported.length > 0 ? [item("warn", "Not imported", notImported, remedy)] : [],
  ];
}

function doubtfulDecision(decision: RecordSummary): Item {
  const { id, title, outcome, uncertain, stale = [] } = decision;
  const hasFailed = outcome === "failure";
  const kind = uncertain ? "Uncertain" : hasFailed ? "Failed decision" : staleLabel(decision);
  const detail = dotted(uncertain, hasFailed && "Its latest outcome was a failure", ...stale.map(staleSentence));
  return item("warn", kind, title, detail, linkTo(["decisions", id]));
}

function unlisted({ decisions }: ProjectOverview): number {
  return decisions ? decisions.concerns.total - decisions.concerns.decisions.length : 0;
}

export function attentionCount(overview: ProjectOverview): number {
  return itemsOf(overview).length + unlisted(overview);
}

export function Attention({ overview }: { overview: ProjectOverview }): JSX.Element | null {
  const items = itemsOf(overview);
  if (items.length === 0) return null;
  return (
    <Card title="Needs attention" aside={counted(items.length + unlisted(overview), "item")}>
      <Rows
        items={items}
        first={8}
        row={({ kind, tone, ...row }) => (
          <Row {...row} mark={<Mark tone={tone} icon={tone === "bad" ? "stop" : "warning"} />}>
            <Badge tone={tone}>{kind}</Badge>
          </Row>
        )}
      />
      {unlisted(overview) > 0 && (
        <p class="none">
          And {counted(unlisted(overview), "older decision")} in doubt. <code>decision-state check</code>{" "}
          lists all stale evidence.
        </p>
      )}
    </Card>
  );
}

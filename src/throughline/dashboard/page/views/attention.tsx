import type { JSX } from "preact";
import { counted } from "../../../../shared/amounts.ts";
import type { RecordSummary, Standing } from "../../answers.ts";
import { day, dotted, label } from "../format.ts";
import { Card, Row, Rows } from "../parts/layout.tsx";
import { Badge, Mark } from "../parts/marks.tsx";
import { linkTo } from "../route.ts";

interface Item {
  kind: string;
  tone: "bad" | "warn";
  title: string;
  detail: string;
  href?: string;
}

function itemsOf({ problems, pipeline, projects, decisions, completions }: Standing): Item[] {
  const item = (tone: Item["tone"], kind: string, title: string, detail: string, href?: string): Item => (
    { tone, kind, title, detail, href }
  );
  return [
    ...problems.map(({ source, message }) => item("bad", "Unreadable", `${source} has a broken file`, message)),
    ...(pipeline?.blockers ?? []).map(({ text, stage, date }) =>
      item("bad", "Blocker", text, dotted(stage && `Raised in ${stage}`, day(date)), linkTo("pipeline"))
    ),
    ...projects.flatMap((project) =>
      project.tasks.filter(({ status }) => status === "BLOCKED").map(({ id, title, attempts, lastFinding }) => {
        const detail = dotted(counted(attempts, "attempt"), lastFinding);
        return item("bad", "Blocked task", title, detail, linkTo("projects", project.id, id));
      })
    ),
    ...(pipeline?.mustHaves ?? []).filter(({ status }) => status === "fail")
      .map(({ id, text }) => item("bad", "Failed must-have", text, id, linkTo("pipeline"))),
    ...(decisions?.concerns.decisions ?? []).map((decision) => {
      const kind = decision.outcome === "failure" ? "Failed decision" : "Stale evidence";
      return item("warn", kind, decision.title, doubt(decision), linkTo("decisions", decision.id));
    }),
    ...completions.map(({ task, verdict, detail }) =>
      item("warn", label(verdict), `The GSD completion of ${task ?? "a task"} did not land`, detail, linkTo("timeline"))
    ),
  ];
}

function doubt({ outcome, stale = [] }: RecordSummary): string {
  return dotted(
    outcome === "failure" && "Its latest outcome was a failure",
    ...stale.map(({ path, reason }) => `${path} ${reason === "missing" ? "is missing" : "has changed"}`),
  );
}

function unlisted({ decisions }: Standing): number {
  return decisions ? decisions.concerns.total - decisions.concerns.decisions.length : 0;
}

export function attentionCount(standing: Standing): number {
  return itemsOf(standing).length + unlisted(standing);
}

export function Attention({ standing }: { standing: Standing }): JSX.Element | null {
  const items = itemsOf(standing);
  if (items.length === 0) return null;
  return (
    <Card title="Needs attention" aside={counted(items.length + unlisted(standing), "item")}>
      <Rows
        items={items}
        first={8}
        row={({ kind, tone, ...row }) => (
          <Row {...row} mark={<Mark tone={tone} icon={tone === "bad" ? "stop" : "warning"} />}>
            <Badge tone={tone}>{kind}</Badge>
          </Row>
        )}
      />
      {unlisted(standing) > 0 && (
        <p class="none">
          And {counted(unlisted(standing), "older decision")} in doubt. <code>decision-state check</code>{" "}
          lists all stale evidence.
        </p>
      )}
    </Card>
  );
}

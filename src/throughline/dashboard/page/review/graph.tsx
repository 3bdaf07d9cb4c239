import type { JSX } from "preact";
import { counted } from "../../../../shared/amounts.ts";
import type { ProjectDetail, TaskDetail } from "../../api_types.ts";
import { dotted } from "../format.ts";
import { Status, toneOf } from "../parts/marks.tsx";
import { linkTo } from "../route.ts";
import { taskStatus } from "../status.ts";
import { type GraphRow, layOutGraph } from "./graph_layout.ts";

// In pixels. Lanes move closer together when there are many.
const LANE_WIDTH = 20;
const MAX_WIDTH = 120;
const NODE_Y = 21;
const NODE_RADIUS = 6;

export function TaskGraph({ project, shown }: { project: ProjectDetail; shown?: TaskDetail }): JSX.Element {
  const rows = layOutGraph(project.tasks);
  const lanes = 1 + Math.max(...rows.map(({ lane }) => lane));
  return (
    <ol class="graph" aria-label="Task graph">
      {rows.map((row) => {
        const { task } = row;
        const status = taskStatus(task, project);
        return (
          <li key={task.id}>
            <a href={linkTo(["projects", project.id, task.id])} aria-current={task === shown}>
              <Lines row={row} lanes={lanes} tone={toneOf(status)} />
              <span class="row">
                <span class="row-text">
                  <span class="row-title">{task.title}</span>
                  <span class="detail">{dotted(task.id, progressOf(task, project))}</span>
                </span>
                <Status word={status} />
              </span>
            </a>
          </li>
        );
      })}
    </ol>
  );
}

/** The attempt and step of a task in hand, the attempts of one that has ended, or what one is waiting for. */
export function progressOf(task: TaskDetail, { tasks, running }: ProjectDetail): string {
  const { status, attempts, activity, depends_on, proof } = task;
  if (status === "IN_PROGRESS") {
    return `Attempt ${attempts + 1}${activity ? `${running ? ":" : ", stopped while"} ${activity}` : ""}`;
  }
  if (status === "PENDING") {
    const awaited = tasks.filter(({ id, status }) => depends_on.includes(id) && status !== "DONE");
    return awaited.length > 0 ? `Waits for ${awaited.map(({ id }) => id).join(", ")}` : "Not started";
  }
  const untested = proof?.untested?.length ?? 0;
  return dotted(counted(attempts, "attempt"), untested > 0 && counted(untested, "untested change"));
}

function Lines({ row, lanes, tone }: { row: GraphRow<TaskDetail>; lanes: number; tone: string }): JSX.Element {
  const step = Math.min(LANE_WIDTH, MAX_WIDTH / lanes);
  const x = (lane: number): number => LANE_WIDTH / 2 + lane * step;
  const own = x(row.lane);
  return (
    <span class="lines" aria-hidden="true" style={{ width: `${x(lanes - 1) + LANE_WIDTH / 2}px` }}>
      <svg>
        {row.through.map((lane) => <line key={lane} x1={x(lane)} x2={x(lane)} y1="0" y2="100%" />)}
        {row.continues && <line x1={own} x2={own} y1={NODE_Y} y2="100%" />}
        {row.from.map((lane) => {
          const bend = x(lane) + Math.sign(own - x(lane)) * Math.min(step, LANE_WIDTH / 2);
          return (
            <path
              key={lane}
              class="edge"
              d={`M${x(lane)} 0V${NODE_Y / 2}Q${x(lane)} ${NODE_Y} ${bend} ${NODE_Y}H${own}`}
            />
          );
        })}
        <circle class={tone} cx={own} cy={NODE_Y} r={NODE_RADIUS} />
      </svg>
    </span>
  );
}

// What the page may request, and the shape of each response. The page imports these types and none of the server's code.
import type { DecisionDetail, SearchPage } from "../../decision_state/mod.ts";
import type { DescribedEvent } from "../events/describe.ts";
import type { Source } from "../events/event.ts";
import type { Problem } from "../events/problems.ts";
import type { ProjectOverview } from "../overview/overview.ts";
import type { Pipeline } from "../overview/pipeline.ts";
import type { ProjectDetail } from "../overview/projects.ts";

export type { RecordSummary } from "../../decision_state/mod.ts";
export type { ProjectSummary, TaskDetail } from "../overview/projects.ts";
export type { DecisionDetail, Pipeline, Problem, ProjectDetail, ProjectOverview };

export interface TimelineRow extends Omit<DescribedEvent, "payload" | "sessionId"> {
  /** The whole event, where the summary is cut or has only the first line of a text. */
  details?: string;
}

export interface FileDiff {
  path: string;
  /** Such as `New file` or `Renamed from a.ts`. */
  note?: string;
  added: number;
  removed: number;
  /** Each line starts with its sign. */
  hunks: { oldStart: number; newStart: number; lines: string[] }[];
  /** How many lines at the end are not in `hunks`. */
  leftOut: number;
}

export interface Responses {
  overview: ProjectOverview;
  pipeline: Pipeline | null;
  decisions: SearchPage;
  decision: DecisionDetail | null;
  project: ProjectDetail | null;
  /** Null if the repository lacks one of the commits. */
  diff: FileDiff[] | null;
  /** Newest first. `leftOut` names the sources whose older events a report does not hold. */
  timeline: { events: TimelineRow[]; hasOlder: boolean; problems: Problem[]; leftOut?: Source[] };
}

export interface Query {
  id?: string;
  /** With `id`: the commits of one of that project's tasks, as `BASE..HEAD`. */
  range?: string;
  search?: string;
  status?: string;
  source?: string;
  /** The time of the newest event to give. */
  until?: string;
  limit?: number;
}

export type Api = { [Name in keyof Responses]: (query: Query) => Promise<Responses[Name]> };

/** All that a report holds besides the overview. */
export interface Snapshot {
  madeAt: string;
  /** The commit that was checked out. */
  commit?: string;
  pipeline: Responses["pipeline"];
  /** Newest first. */
  decisions: DecisionDetail[];
  projects: ProjectDetail[];
  /** By range. */
  diffs: Record<string, Responses["diff"]>;
  timeline: Required<Omit<Responses["timeline"], "hasOlder">>;
}

/** What a document carries, so that its first view needs no request. Only a report has a snapshot. */
export interface PageData {
  overview: ProjectOverview;
  snapshot?: Snapshot;
}

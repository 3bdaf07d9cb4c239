// What the page may ask, and the shape of each answer. The page imports these types and none of the server's code.
import type { DecisionDetail, SearchPage } from "../../decision_state/mod.ts";
import type { DescribedEvent } from "../events/describe.ts";
import type { Pipeline } from "../standing/pipeline.ts";
import type { Problem } from "../events/problems.ts";
import type { ProjectDetail } from "../standing/projects.ts";
import type { Standing } from "../standing/standing.ts";

export type { DecisionDetail, RecordSummary } from "../../decision_state/mod.ts";
export type { ProjectSummary, TaskDetail } from "../standing/projects.ts";
export type { Pipeline, Problem, ProjectDetail, Standing };

export type TimelineRow = Omit<DescribedEvent, "payload" | "sessionId">;

export interface Answers {
  overview: Standing;
  pipeline: Pipeline | null;
  decisions: SearchPage;
  decision: DecisionDetail | null;
  project: ProjectDetail | null;
  /** Newest first. */
  timeline: { events: TimelineRow[]; hasOlder: boolean; problems: Problem[] };
}

export interface Question {
  id?: string;
  query?: string;
  status?: string;
  source?: string;
  limit?: number;
}

export type Answerer = { [Name in keyof Answers]: (question: Question) => Promise<Answers[Name]> };

/** All the answers that a report can need. */
export interface Snapshot {
  madeAt: string;
  pipeline: Answers["pipeline"];
  /** Newest first. */
  decisions: DecisionDetail[];
  projects: ProjectDetail[];
  timeline: Answers["timeline"];
}

/** What a document carries, so that its first view needs no request. Only a report has a snapshot. */
export interface PageData {
  overview: Standing;
  snapshot?: Snapshot;
}

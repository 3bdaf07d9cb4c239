import { ToolError } from "../../shared/errors.ts";
import { DECISION_STATUSES } from "../../decision_state/mod.ts";
import { describe } from "../events/describe.ts";
import { SOURCES } from "../events/event.ts";
import { latestEvents } from "../events/latest.ts";
import { findLogs } from "../events/logs.ts";
import { fileStamps, Memo } from "../memo.ts";
import { readPipeline } from "../standing/pipeline.ts";
import { type Problem, readOrReport } from "../events/problems.ts";
import { readProjectDetail } from "../standing/projects.ts";
import { readStanding, relativeTo, type Standing } from "../standing/standing.ts";
import type { Stores } from "../standing/stores.ts";
import type { Answerer, Answers, Question, TimelineRow } from "./answers.ts";

const LISTED_IN_OVERVIEW = 10;
const DEFAULT_LIMIT = 50;

/** Answers from the files as they are at that moment. A store that is broken is named in the overview. */
export function answererFor(stores: Stores): Answerer {
  const { root } = stores;
  const timelines = new Memo<Answers["timeline"]>();
  return {
    async overview(): Promise<Standing> {
      const { pipeline, ...standing } = await readStanding(stores, LISTED_IN_OVERVIEW);
      // Only the pipeline's own view shows these, and there may be thousands.
      return { ...standing, pipeline: pipeline && { ...pipeline, decisions: [] } };
    },

    pipeline: async () => await readOrReport("gdd-state", [], () => readPipeline(root)) ?? null,

    decisions: async ({ query, status, limit = DEFAULT_LIMIT }) =>
      await stores.decisions()?.search({
        query,
        limit,
        types: ["decision"],
        status: DECISION_STATUSES.filter((known) => known === status),
      }) ?? { results: [], total: 0 },

    decision: async ({ id = "" }) =>
      await stores.decisions()?.decision(id).catch((error) => {
        if (!(error instanceof ToolError)) throw error;
      }) ?? null,

    project: async ({ id = "" }) => await readOrReport("manifestation", [], () => readProjectDetail(root, id)) ?? null,

    async timeline({ source, limit = DEFAULT_LIMIT }: Question): Promise<Answers["timeline"]> {
      const problems: Problem[] = [];
      const logs = await findLogs(root, SOURCES.filter((known) => known === source), problems);
      return await timelines.get(
        `${limit} ${problems.length} ${fileStamps(logs.map(({ path }) => path))}`,
        async () => {
          const found = (await latestEvents(logs, { limit: limit + 1 }, problems)).reverse();
          const events = found.slice(0, limit).map(describe)
            .map(({ payload: _payload, sessionId: _session, ...row }): TimelineRow => row);
          return { events, hasOlder: found.length > limit, problems: relativeTo(root, problems) };
        },
      );
    },
  };
}

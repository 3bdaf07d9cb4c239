import { sep } from "node:path";
import { DECISION_STATUSES } from "../../decision_state/mod.ts";
import { outline } from "../../shared/cli/output.ts";
import { ToolError } from "../../shared/errors.ts";
import { redact } from "../../shared/storage/redact.ts";
import { describe } from "../events/describe.ts";
import { SOURCES, type TimelineEvent } from "../events/event.ts";
import { latestEvents } from "../events/latest.ts";
import { findLogs } from "../events/logs.ts";
import { type Problem, readOrReport } from "../events/problems.ts";
import { readOverview, relativeTo } from "../overview/overview.ts";
import { readPipeline } from "../overview/pipeline.ts";
import { readProjectDetail } from "../overview/projects.ts";
import type { Stores } from "../overview/stores.ts";
import { repositoryOf } from "../project.ts";
import type { Api, Query, Responses, TimelineRow } from "./api_types.ts";
import { readDiff } from "./diff.ts";

const LISTED_IN_OVERVIEW = 10;
const DEFAULT_LIMIT = 50;

/** Each call reads the files as they are at that moment. A store that is broken is named in the overview. */
export function createApi(stores: Stores): Api {
  const { root } = stores;
  return {
    async overview(): Promise<Responses["overview"]> {
      const { pipeline, ...overview } = await readOverview(stores, LISTED_IN_OVERVIEW);
      // Only the pipeline's own view shows these, and there may be thousands.
      return { ...overview, pipeline: pipeline && { ...pipeline, decisions: [] } };
    },

    pipeline: async () => await readOrReport("gdd-state", [], () => readPipeline(root)) ?? null,

    async decisions({ search, status, limit = DEFAULT_LIMIT }: Query): Promise<Responses["decisions"]> {
      const statuses = DECISION_STATUSES.filter((known) => known === status);
      const { results = [], total = 0 } =
        await stores.decisions()?.search({ query: search, limit, types: ["decision"], status: statuses }) ?? {};
      // A word that was cut in two may be half of a secret, which redaction would not recognise.
      return { results: results.map((one) => ({ ...one, snippet: one.snippet.replace(/[\w-]*…$/, "…") })), total };
    },

    decision: async ({ id = "" }) =>
      await stores.decisions()?.decision(id).catch((error) => {
        if (!(error instanceof ToolError && error.code === "UNKNOWN_ID")) throw error;
      }) ?? null,

    project: async ({ id = "" }) => await readProjectDetail(root, id) ?? null,

    async diff({ id = "", range = "" }: Query): Promise<Responses["diff"]> {
      const project = await readProjectDetail(root, id);
      if (!project?.tasks.some((task) => task.range === range)) return null;
      // A writer may have put a value from an env file into the source.
      await (await import("../../manifestation/mod.ts")).hideCopiedSecrets(repositoryOf(root), project.copy_files);
      return await readDiff(root, range);
    },

    async timeline({ source, until, limit = DEFAULT_LIMIT }: Query): Promise<Responses["timeline"]> {
      const problems: Problem[] = [];
      const logs = await findLogs(root, SOURCES.filter((known) => known === source), problems);
      const found = await latestEvents(
        logs,
        { limit: limit + 1, until: Date.parse(until ?? "") || Infinity },
        problems,
      );
      const events = found.reverse().slice(0, limit).map((event) => timelineRow(root, event));
      return { events, hasOlder: found.length > limit, problems: relativeTo(root, problems) };
    },
  };
}

function timelineRow(root: string, event: TimelineEvent): TimelineRow {
  const { payload, sessionId: _session, ...row } = describe(redact(event));
  const isWhole = !row.summary.endsWith("…") && !JSON.stringify(payload).includes("\\n");
  return isWhole ? row : { ...row, details: outline(payload).join("\n").replaceAll(root + sep, "") };
}

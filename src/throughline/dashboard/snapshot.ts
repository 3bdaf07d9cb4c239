// Collects all that a report's page can request.
import { compareText } from "../../shared/values.ts";
import { SOURCES } from "../events/event.ts";
import { gitOutput } from "../overview/git.ts";
import type { Stores } from "../overview/stores.ts";
import { createApi } from "./api.ts";
import type { Api, PageData, Snapshot } from "./api_types.ts";

/** Counted for each source, so that a busy one cannot push out all of another's. */
const EVENTS_PER_SOURCE = 2000;

export async function takeSnapshot(stores: Stores): Promise<Required<PageData>> {
  const api = createApi(stores);
  const overview = await api.overview({});
  const listed = overview.decisions ? (await api.decisions({ limit: Infinity })).results : [];
  const projects = await fetchEach(overview.projects, api.project);
  const diffs: Snapshot["diffs"] = {};
  for (const { id, tasks } of projects) {
    for (const { range } of tasks) if (range) diffs[range] = await api.diff({ id, range });
  }
  const snapshot: Snapshot = {
    madeAt: new Date().toISOString(),
    commit: (await gitOutput(stores.root, ["rev-parse", "--verify", "--quiet", "HEAD"]))?.trim(),
    pipeline: await api.pipeline({}),
    decisions: await fetchEach(listed, api.decision),
    projects,
    diffs,
    timeline: await timelineOf(api),
  };
  return { overview, snapshot };
}

async function fetchEach<T>(items: { id: string }[], get: (query: { id: string }) => Promise<T | null>): Promise<T[]> {
  const found: (T | null)[] = [];
  for (const { id } of items) found.push(await get({ id }));
  return found.filter((item) => item !== null);
}

async function timelineOf(api: Api): Promise<Snapshot["timeline"]> {
  const parts = await Promise.all(
    SOURCES.map(async (source) => ({ source, ...await api.timeline({ source, limit: EVENTS_PER_SOURCE }) })),
  );
  return {
    events: parts.flatMap(({ events }) => events).sort((left, right) => compareText(right.timestamp, left.timestamp)),
    problems: parts.flatMap(({ problems }) => problems),
    leftOut: parts.filter(({ hasOlder }) => hasOlder).map(({ source }) => source),
  };
}

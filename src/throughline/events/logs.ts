// Where each server keeps this project's events.
import type { JsonObject } from "../../shared/values.ts";
import { type Problem, readOrReport } from "./problems.ts";
import { hasProjects, repositoryOf } from "../project.ts";
import { type Source, SOURCES } from "./event.ts";

export interface EventLog {
  source: Source;
  /** The file need not exist. */
  path: string;
  /** Set where other projects share the file. */
  isOwn?(event: JsonObject): boolean;
  /** Events that the file lacks, newest first: git carries a store's records, but not its log. */
  unlogged?(): Promise<Iterable<JsonObject>>;
}

const LOCATE: Record<Source, (root: string) => Promise<Omit<EventLog, "source">[]>> = {
  "gdd-state": async (root) => [{
    path: (await import("../../gdd_state/mod.ts")).locate(root, Deno.env.toObject()).events,
  }],
  "decision-state": async (root) => {
    const { Decisions, locateDecisions } = await import("../../decision_state/mod.ts");
    return [{ path: locateDecisions(root).eventLog, unlogged: () => new Decisions(root).unloggedEvents() }];
  },
  manifestation: async (root) => {
    const repository = repositoryOf(root);
    if (!hasProjects(repository)) return [];
    return (await import("../../manifestation/mod.ts")).eventLogPaths(repository).map((path) => ({ path }));
  },
  "gsd-workflow": async (root) =>
    [await (await import("../../gsd_workflow/mod.ts")).eventSource(root, Deno.env.toObject()) ?? []].flat(),
};

/** The log that other projects share comes last, when the others have set how far back to look. */
export async function findLogs(root: string, wanted: readonly Source[], problems: Problem[]): Promise<EventLog[]> {
  const logs: EventLog[] = [];
  for (const source of SOURCES.filter((source) => wanted.length === 0 || wanted.includes(source))) {
    for (const log of await readOrReport(source, problems, () => LOCATE[source](root)) ?? []) {
      logs.push({ source, ...log });
    }
  }
  return logs;
}

// Where a project stands, over all its stores.
import { basename, sep } from "node:path";
import type { Concerns, DecisionOverview } from "../../decision_state/mod.ts";
import type { Completion } from "../../gsd_workflow/mod.ts";
import { type Pipeline, readPipeline } from "./pipeline.ts";
import { type Problem, readOrReport } from "../events/problems.ts";
import { type ProjectSummary, readProjects } from "./projects.ts";
import type { Stores } from "./stores.ts";

export interface Standing {
  /** The name of the project's folder. */
  name: string;
  problems: Problem[];
  pipeline?: Pipeline;
  decisions?: Omit<DecisionOverview, "broken"> & { concerns: Concerns };
  /** manifestation's projects, the most recently changed first. */
  projects: ProjectSummary[];
  /** GSD completions that did not land, newest first. */
  completions: Completion[];
}

/** `listed` is how many recent decisions to give, and how many for each kind of concern. Never throws. */
export async function readStanding(stores: Stores, listed: number): Promise<Standing> {
  const { root } = stores;
  const problems: Problem[] = [];
  const pipeline = await readOrReport("gdd-state", problems, () => readPipeline(root));
  const decisions = await readOrReport("decision-state", problems, async () => {
    const store = stores.decisions();
    if (!store) return undefined;
    const { broken, ...overview } = await store.overview({ recent: listed });
    for (const { message } of broken) problems.push({ source: "decision-state", message });
    return { ...overview, concerns: await store.concerns({ limit: listed }) };
  });
  const projects = await readOrReport("manifestation", problems, () => readProjects(root, problems)) ?? [];
  const completions = await readOrReport("gsd-workflow", problems, () => stores.completions()) ?? [];
  return { name: basename(root), problems: relativeTo(root, problems), pipeline, decisions, projects, completions };
}

/** Shorter to read, and a report that is passed on does not tell where its author keeps things. */
export function relativeTo(root: string, problems: Problem[]): Problem[] {
  return problems.map(({ source, message }) => ({ source, message: message.replaceAll(root + sep, "") }));
}

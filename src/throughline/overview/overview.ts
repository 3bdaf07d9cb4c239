// A summary of all of a project's stores, for the brief and the page.
import { basename, sep } from "node:path";
import type { Concerns, DecisionOverview } from "../../decision_state/mod.ts";
import { type Completion, unlandedCompletions } from "../../gsd_workflow/mod.ts";
import { redact } from "../../shared/storage/redact.ts";
import { currentBranch } from "../../shared/storage/repository.ts";
import { attempt } from "../../shared/try_fs.ts";
import { type Problem, readOrReport } from "../events/problems.ts";
import { repositoryOf } from "../project.ts";
import { type Pipeline, readPipeline } from "./pipeline.ts";
import { type ProjectSummary, readProjects } from "./projects.ts";
import type { Stores } from "./stores.ts";

export interface ProjectOverview {
  /** The name of the project's folder. */
  name: string;
  /** Absent outside a repository, and on a detached head. */
  branch?: string;
  problems: Problem[];
  pipeline?: Pipeline;
  decisions?: Omit<DecisionOverview, "broken"> & { concerns: Concerns };
  /** manifestation's projects, the most recently changed first. */
  projects: ProjectSummary[];
  /** GSD completions that did not land, newest first. */
  completions: Completion[];
}

/** `listed` is how many recent decisions to give, and how many for each kind of concern. Never throws. */
export async function readOverview(stores: Stores, listed: number): Promise<ProjectOverview> {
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
  const completions = await readOrReport(
    "gsd-workflow",
    problems,
    () => unlandedCompletions(root, Deno.env.toObject()),
  );
  // A file that was edited by hand may hold a secret, and the brief cuts texts short.
  return redact({
    name: basename(root),
    branch: attempt(() => currentBranch(repositoryOf(root))),
    problems: relativeTo(root, problems),
    pipeline,
    decisions,
    projects,
    completions: completions ?? [],
  });
}

/** Shorter to read, and a report that is passed on does not tell where its author keeps things. */
export function relativeTo(root: string, problems: Problem[]): Problem[] {
  return problems.map(({ source, message }) => ({ source, message: message.replaceAll(root + sep, "") }));
}

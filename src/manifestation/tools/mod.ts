import type { Tool } from "../../shared/tools/define_tool.ts";
import { bindTools, type Toolset } from "../../shared/tools/toolset.ts";
import type { Context } from "../context.ts";
import { startProject, submitAnswers } from "./discovery.ts";
import { approvePlan, makePlan } from "./plan.ts";
import { proveChange } from "./prove.ts";
import { resetTask, run, stopRun } from "./run.ts";
import { nextSpecChunk, reviewSpecChunk } from "./spec.ts";
import { listProjects, status } from "./status.ts";

export const tools: readonly Tool<Context>[] = [
  startProject,
  submitAnswers,
  nextSpecChunk,
  reviewSpecChunk,
  makePlan,
  approvePlan,
  run,
  stopRun,
  resetTask,
  status,
  listProjects,
  proveChange,
];

export function toolsFor(context: Context): Toolset {
  return bindTools(tools, context, { limits: { maxStringLength: 100_000, maxDepth: 8, maxBytes: 400_000 } });
}

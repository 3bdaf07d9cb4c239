import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { quote } from "../../shared/values.ts";
import type { Project } from "../project/project.ts";
import type { Task } from "../model/plan.ts";
import { listed } from "../text.ts";

export const projectId = z.string();

export const words = z.string().trim();

/** @throws {ToolError} `TASK_NOT_FOUND` */
export function taskNamed({ state }: Project, id: string): Task {
  const tasks = state.plan?.tasks ?? [];
  const task = tasks.find((task) => task.id.toLowerCase() === id.trim().toLowerCase());
  if (task) return task;
  const advice = tasks.length > 0 ? `Use one of: ${listed(tasks.map(({ id }) => id), 30)}.` : "There is no plan yet.";
  throw new ToolError("validation", "TASK_NOT_FOUND", `There is no task ${quote(id)}. ${advice}`, { task_id: id });
}

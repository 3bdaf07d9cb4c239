// The order in which a plan's tasks can be done.
import { quote } from "../../shared/values.ts";

export interface TaskNode {
  id: string;
  depends_on?: readonly string[];
  supersedes?: readonly string[];
}

/** Each task's id, in the plan's order, with the ids that must be DONE before it starts. */
export type TaskGraph = ReadonlyMap<string, readonly string[]>;

/** A task without `depends_on` depends on the one before it. Any task depends on those that it supersedes. */
export function taskGraph(tasks: readonly TaskNode[]): TaskGraph {
  return new Map(tasks.map(({ id, depends_on, supersedes = [] }, at) => {
    const previous = tasks[at - 1];
    return [id, [...new Set([...depends_on ?? (previous ? [previous.id] : []), ...supersedes])]];
  }));
}

/** The task with everything that it depends on, directly or not. */
export function withDependencies(graph: TaskGraph, id: string): Set<string> {
  const needed = new Set([id]);
  for (const each of needed) for (const dependency of graph.get(each) ?? []) needed.add(dependency);
  return needed;
}

/** Unknown ids and a cycle, as sentences for the planner. Empty if every task can be reached. */
export function graphProblems(tasks: readonly TaskNode[]): string[] {
  const graph = taskGraph(tasks);
  const unknown = tasks.flatMap(({ id, depends_on = [] }) =>
    depends_on.filter((other) => !graph.has(other))
      .map((other) => `task ${quote(id)}: depends_on names ${quote(other)}, which is not a task of this plan`)
  );
  const cycle = findCycle(graph);
  if (!cycle) return unknown;
  const rule = "a task without depends_on depends on the one before it";
  return [...unknown, `depends_on forms a cycle: ${cycle.join(" -> ")} (${rule})`];
}

function findCycle(graph: TaskGraph): string[] | undefined {
  const visited = new Set<string>();
  function visit(id: string, path: readonly string[]): string[] | undefined {
    if (path.includes(id)) return [...path.slice(path.indexOf(id)), id];
    if (visited.has(id)) return undefined;
    visited.add(id);
    return firstCycle(graph.get(id) ?? [], [...path, id]);
  }
  function firstCycle(ids: Iterable<string>, path: readonly string[]): string[] | undefined {
    for (const id of ids) {
      const cycle = visit(id, path);
      if (cycle) return cycle;
    }
    return undefined;
  }
  return firstCycle(graph.keys(), []);
}

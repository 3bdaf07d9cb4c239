// Lays out tasks as git draws commits: one row for each, and lines that run down in lanes.

interface Dependent {
  id: string;
  depends_on: string[];
}

export interface GraphRow<Task> {
  task: Task;
  lane: number;
  /** The lanes of its dependencies, whose lines lead into it. */
  from: number[];
  /** The lanes whose lines pass this row on their way to a later one. */
  through: number[];
  /** Whether a later row depends on it. */
  continues: boolean;
}

/** Each task comes after its dependencies, and otherwise in the plan's order. */
export function layOutGraph<Task extends Dependent>(tasks: readonly Task[]): GraphRow<Task>[] {
  const ordered = dependenciesFirst(tasks);
  const lastUse = new Map(ordered.flatMap(({ depends_on }, row) => depends_on.map((id) => [id, row] as const)));
  /** The id of the task whose line runs in each lane. */
  let lanes: (string | undefined)[] = [];
  return ordered.map((task, row) => {
    const isNeededLater = (id: string | undefined): boolean => id !== undefined && (lastUse.get(id) ?? 0) > row;
    const from = task.depends_on.map((id) => lanes.indexOf(id)).filter((lane) => lane >= 0);
    lanes = lanes.map((id) => isNeededLater(id) ? id : undefined);
    const through = lanes.flatMap((id, lane) => id === undefined ? [] : [lane]);
    // A task goes on in the lane of a dependency that ends here, so that a chain is a straight line.
    const lane = from.find((lane) => lanes[lane] === undefined) ?? [...lanes, undefined].indexOf(undefined);
    lanes[lane] = task.id;
    return { task, lane, from, through, continues: isNeededLater(task.id) };
  });
}

function dependenciesFirst<Task extends Dependent>(tasks: readonly Task[]): Task[] {
  const unplaced = new Map(tasks.map((task) => [task.id, task]));
  function place(id: string): Task[] {
    const task = unplaced.get(id);
    unplaced.delete(id);
    return task ? [...task.depends_on.flatMap(place), task] : [];
  }
  return tasks.flatMap(({ id }) => place(id));
}

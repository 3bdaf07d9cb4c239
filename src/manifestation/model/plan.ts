// The plan as the user approves it. Approvals hash its JSON, so a new field is optional, comes last and has no default.
import * as z from "zod";

/** Ids become file, branch and ref names. */
export const SAFE_ID = /^(?!.*\.\.)(?!.*\.(lock)?$)[A-Za-z0-9][\w.-]{0,63}$/;

export const idSchema = z.string().regex(SAFE_ID);

const texts = z.array(z.string());

export const taskSchema = z.object({
  id: idSchema,
  title: z.string(),
  body: z.string(),
  kind: z.enum(["tdd", "refactor", "docs"]),
  test_files: texts,
  test_command: z.string(),
  shared_files: texts,
  supersedes: texts,
  covers: texts,
  /** Where it is absent, the task depends on the one before it. */
  depends_on: texts.optional(),
  /** The names of existing tests that the task may delete or rename. */
  removes_tests: texts.optional(),
});

export const planSchema = z.object({
  tasks: z.array(taskSchema),
  quality_commands: texts,
  setup_command: z.string().nullable(),
  /** Ignored files of the user's checkout that each workspace gets, such as `.env.test`. */
  copy_files: texts.optional(),
  /** Whether several test commands may run at once. */
  parallel_tests: z.boolean().optional(),
});

export type Task = z.infer<typeof taskSchema>;
export type Plan = z.infer<typeof planSchema>;

/** Every command that a run of this plan may start, once each. */
export function commandsOf({ tasks, quality_commands, setup_command }: Plan): string[] {
  const all = [setup_command ?? "", ...tasks.map(({ test_command }) => test_command), ...quality_commands];
  return [...new Set(all)].filter(Boolean);
}

export function uncoveredChunks<Chunk extends { id: string }>(
  tasks: readonly Task[],
  chunks: readonly Chunk[],
): Chunk[] {
  const covered = new Set(tasks.flatMap(({ covers }) => covers));
  return chunks.filter(({ id }) => !covered.has(id));
}

// What STATE.md means. Outside `tools/`, import only the types, so that the library needs no zod.
import * as z from "zod";
import { CONNECTION_STATUSES, DECISION_STATUSES, READ_STATUSES, RUN_STATUSES, SPIKE_VERDICTS } from "./vocabulary.ts";

const text = z.string();
const texts = z.record(text, text);

const frontmatterSchema = z.object({
  pipeline_state_version: text,
  stage: text,
  cycle: text,
  wave: z.number(),
  started_at: text,
  last_checkpoint: text,
}).catchall(z.unknown());

export const positionSchema = z.object({
  stage: text,
  wave: z.number(),
  task_progress: text,
  status: text,
  handoff_source: text,
  handoff_path: text,
  skipped_stages: text,
});

export const decisionSchema = z.object({ id: text, text, status: z.enum(DECISION_STATUSES) });
export const mustHaveSchema = z.object({ id: text, text, status: z.enum(READ_STATUSES) });
export const blockerSchema = z.object({ stage: text, date: text, text });
export const connectionsSchema = z.record(text, z.enum(CONNECTION_STATUSES));

const sketchSchema = z.object({
  slug: text,
  cycle: text,
  decision: text,
  status: z.literal("resolved"),
  extra_attrs: texts,
});
const spikeSchema = sketchSchema.extend({ verdict: z.enum(SPIKE_VERDICTS) });
const skippedSchema = z.object({ at: text, cycle: text, reason: text, extra_attrs: texts });
const runSchema = z.object({
  started_at: text,
  completed_at: text,
  status: z.enum(RUN_STATUSES),
  iteration: z.int().min(0),
  commands_run: text,
  extra_attrs: texts,
});

export const stateSchema = z.object({
  frontmatter: frontmatterSchema,
  position: positionSchema,
  decisions: z.array(decisionSchema),
  must_haves: z.array(mustHaveSchema),
  prototyping: z.object({
    sketches: z.array(sketchSchema),
    spikes: z.array(spikeSchema),
    skipped: z.array(skippedSchema),
  })
    .nullable(),
  quality_gate: z.object({ run: runSchema.nullable() }).nullable(),
  connections: connectionsSchema,
  blockers: z.array(blockerSchema),
  parallelism_decision: text.nullable(),
  todos: text.nullable(),
  timestamps: texts,
  body_preamble: text,
  body_trailer: text,
});

export type State = z.infer<typeof stateSchema>;
export type Frontmatter = z.infer<typeof frontmatterSchema>;
export type Position = z.infer<typeof positionSchema>;
export type Decision = z.infer<typeof decisionSchema>;
export type MustHave = z.infer<typeof mustHaveSchema>;
export type Blocker = z.infer<typeof blockerSchema>;
export type Sketch = z.infer<typeof sketchSchema>;
export type Spike = z.infer<typeof spikeSchema>;
export type Skipped = z.infer<typeof skippedSchema>;
export type Run = z.infer<typeof runSchema>;

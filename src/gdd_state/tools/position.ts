import * as z from "zod";
import { ADDITIVE, defineTool, DESTRUCTIVE } from "../../shared/tools/define_tool.ts";
import type { JsonObject } from "../../shared/values.ts";
import type { StateDocument } from "../document/frame.ts";
import { readPosition, setValue } from "../document/key_values.ts";
import { hasClosingLabel } from "../gates.ts";
import { positionSchema } from "../state.ts";
import { acceptedStatus, invalid, isName, MAX_STATUS_LENGTH } from "../text_rules.ts";
import { type Transition, transitionStage } from "../transition.ts";
import { STAGES } from "../vocabulary.ts";
import { type Context, mutateWith } from "./context.ts";
import { name } from "./fields.ts";
import { type Page, pagedState, pageOf } from "./pages.ts";

const STATUSES =
  "initialized, in_progress, completed, blocked, handoff-sourced, a label such as plan_complete, a few words, or paused:<status>";

const statusField = z.string(`expected ${STATUSES}`)
  .refine(acceptedStatus, `expected ${STATUSES}, in up to ${MAX_STATUS_LENGTH} characters`)
  .overwrite((text) => acceptedStatus(text) ?? text);

function setPosition(
  document: StateDocument,
  values: { task_progress?: string; status?: string },
): { document: StateDocument; diff: JsonObject } {
  const before = readPosition(document);
  const diff: JsonObject = {};
  for (const key of ["task_progress", "status"] as const) {
    const after = values[key];
    if (after === undefined) continue;
    diff[key] = { before: before[key], after };
    document = setValue(document, "position", key, after);
  }
  return { document, diff };
}

export const setStatus = defineTool({
  name: "set_status",
  description: "Set the current stage's status.",
  annotations: DESTRUCTIVE,
  input: z.object({ status: statusField.describe(STATUSES) }),
  output: z.object({ status: z.string() }),
  codes: { status: "VALIDATION_STATUS_INVALID" },
  run: ({ status }, context: Context) =>
    mutateWith(context, "set_status", (document) => ({ ...setPosition(document, { status }), data: { status } })),
});

export const updateProgress = defineTool({
  name: "update_progress",
  description: "Set the task progress, the status, or both.",
  annotations: DESTRUCTIVE,
  input: z.object({
    task_progress: z.string().regex(/^[0-9]+\/[0-9]+$/, "expected done/total, such as 2/5").optional()
      .describe("Done/total, such as 2/5"),
    status: statusField.optional().describe("As for set_status"),
  }),
  output: z.object({ position: positionSchema }),
  codes: { task_progress: "VALIDATION_TASK_PROGRESS_FORMAT", status: "VALIDATION_STATUS_INVALID" },
  check: ({ task_progress, status }): void => {
    if ((task_progress ?? status) === undefined) throw invalid("MISSING_FIELD", "Give task_progress, status, or both.");
  },
  run: (values, context: Context) =>
    mutateWith(context, "update_progress", (current) => {
      const { document, diff } = setPosition(current, values);
      return { document, diff, data: { position: readPosition(document) } };
    }),
});

export const transition = defineTool({
  name: "transition_stage",
  description: "Move one stage forward if its gate allows; a veto lists the reasons. Name the current stage to resume.",
  annotations: ADDITIVE,
  input: z.object({ to: z.enum(STAGES) }),
  output: z.object({ from: z.string(), to: z.enum(STAGES), ...pagedState, noop: z.literal(true).optional() }),
  codes: { to: "VALIDATION_STAGE_INVALID" },
  async run({ to }, context: Context, call): Promise<Omit<Transition, "state"> & Page> {
    const moved = await transitionStage(context.open().file, to);
    return { ...moved, ...pageOf(moved.state, 1, call) };
  },
  render: ({ from, to, noop }) => noop ? `Already at ${to}` : `Moved from ${from} to ${to}`,
});

export const checkpoint = defineTool({
  name: "checkpoint",
  description: "Stamp the time in last_checkpoint and in the timestamps.",
  annotations: ADDITIVE,
  input: z.object({ label: name.optional().describe("Stamps <label>_at. Default: <stage>_checkpoint") }),
  output: z.object({ last_checkpoint: z.string(), timestamp_key: z.string() }),
  codes: { label: "VALIDATION_LABEL_FORMAT" },
  run: ({ label }, context: Context) =>
    mutateWith(context, "checkpoint", (document) => {
      const now = new Date().toISOString();
      const position = readPosition(document);
      const { stage } = position;
      // A hand-edited stage may be no fit start for a key.
      const usable = isName(stage) && stage === stage.trim();
      const key = `${label ?? (usable ? `${stage}_checkpoint` : "checkpoint")}_at`;
      document = setValue(setValue(document, "frontmatter", "last_checkpoint", now), "timestamps", key, now);
      if (hasClosingLabel(position) && usable && !label) {
        document = setValue(document, "timestamps", `${stage}_completed_at`, now);
      }
      return { document, data: { last_checkpoint: now, timestamp_key: key } };
    }),
});

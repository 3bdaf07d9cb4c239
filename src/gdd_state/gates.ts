import { quote } from "../shared/values.ts";
import { idNumber } from "./document/entries.ts";
import type { MustHave, Position, State } from "./state.ts";
import { isStage, type Stage, STAGES } from "./vocabulary.ts";

const DESIGN_WORK = /component|token|style|copy|layout/i;

/** The conditions for entering each stage, as one reason for each that fails. */
const GATES: Partial<Record<Stage, (state: State) => string[]>> = {
  plan: ({ connections }) =>
    Object.keys(connections).length > 0 ? [] : ["No connection has been probed. Record one with probe_connections."],

  design({ must_haves, decisions }: State): string[] {
    const named = new Set(
      decisions.flatMap(({ text }) => text.match(/(?<![A-Za-z0-9])M-\d+(?![A-Za-z0-9])/gi) ?? []).map(idNumber),
    );
    return [
      ...must_haves.length > 0 ? [] : ["There is no must-have. Add one with add_must_have."],
      ...decisions.some(({ status }) => status === "locked")
        ? []
        : ["No decision is locked. Lock one with add_decision."],
      ...unclearStatuses(must_haves),
      ...must_haves.filter(({ id, status }) => status === "fail" && !named.has(idNumber(id)))
        .map(({ id }) =>
          `${id} has failed, and no decision names it. Record what to do about ${id} with add_decision.`
        ),
    ];
  },

  verify: ({ must_haves }) => [
    ...unclearStatuses(must_haves),
    ...must_haves.filter(({ text, status }) => status === "pending" && DESIGN_WORK.test(text))
      .map(({ id, text }) => `${id} ${quote(text)} is design work and still pending. Mark it with add_must_have.`),
  ],
};

function unclearStatuses(mustHaves: MustHave[]): string[] {
  return mustHaves.filter(({ status }) => status === "unclear")
    .map(({ id }) => `The status of ${id} is unclear. Set it to pending, pass or fail with add_must_have.`);
}

export function stageAfter(stage: string): Stage | undefined {
  return isStage(stage) ? STAGES[STAGES.indexOf(stage) + 1] : undefined;
}

/** Whether the status is the label with which the pipeline's skills close the current stage. */
export function hasClosingLabel({ stage, status }: Position): boolean {
  return status === `${stage}_complete` || (stage === "verify" && status === "pipeline_complete");
}

/**
 * Whether the last stage is over.
 *
 * @example
 * if (isFinished(await read(".design/STATE.md"))) console.log("Ready to ship");
 */
export function isFinished({ position }: State): boolean {
  return position.stage === "verify" && (position.status === "completed" || hasClosingLabel(position));
}

/** Why the pipeline may not move to `to`. Empty if it may. */
export function gateBlockers(state: State, to: Stage): string[] {
  const from = state.position.stage;
  const mismatch = state.frontmatter.stage === from ? [] : [
    `The frontmatter says stage ${quote(state.frontmatter.stage)} and <position> says ${quote(from)}. Make them agree.`,
  ];
  if (from === to) return mismatch;
  if (!isStage(from)) return [`<position> says stage ${quote(from)}. Set it to one of: ${STAGES.join(", ")}.`];
  const next = stageAfter(from);
  if (to === next) return [...mismatch, ...GATES[to]?.(state) ?? []];
  return [`Cannot go from ${from} to ${to}: ${next ? `the only step is to ${next}` : `${from} is the last stage`}.`];
}

import type { Scenario } from "../scenario.ts";
import { scenarios as decisionState } from "./decision_state.ts";
import { scenarios as eventLog } from "./event_log.ts";
import { scenarios as gddState } from "./gdd_state.ts";
import { scenarios as gsdWorkflow } from "./gsd_workflow.ts";
import { scenarios as manifestation } from "./manifestation.ts";
import { scenarios as throughline } from "./throughline.ts";

/** Every kind of write in the product. */
export const SCENARIOS: readonly Scenario[] = [
  ...gddState,
  ...decisionState,
  ...eventLog,
  ...gsdWorkflow,
  ...throughline,
  ...manifestation,
];

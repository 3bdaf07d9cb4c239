// What callers' text must be like before it may become part of a line.
import { ToolError } from "../shared/errors.ts";
import type { JsonObject } from "../shared/values.ts";
import { memberOf, STAGES } from "./vocabulary.ts";

const BREAK_OR_CONTROL = /[\p{Cc}\u2028\u2029]/u;
const PLAIN_STATUSES = ["initialized", "in_progress", "completed", "blocked", "handoff-sourced"] as const;
const STAGE_LABEL = new RegExp(`^(?:${STAGES.join("|")}|pipeline|audit|verifier|integration)_.`);
const DONE_LABEL = /^[a-z][a-z0-9]*(?:_[a-z0-9]+)*_(?:done|complete)$/;
/** The plan skill reports its progress in a few words, such as `research complete`. */
const SUMMARY = /\S \S/;
export const MAX_STATUS_LENGTH = 256;
const MAX_BLOCKER_STAGE_LENGTH = 64;

export const NAME_RULE = "use a name with no colon or line break, that does not start with < or #";

export function invalid(code: string, message: string, context?: JsonObject): ToolError {
  return new ToolError("validation", `VALIDATION_${code}`, message, context);
}

/** One trimmed line. Nothing is escaped: with no line break, text cannot start an entry or a block of its own. */
export function cleanText(text: string): string {
  return text.toWellFormed()
    .replace(/[\s\u0085]+/g, (run) => /[\r\n\u0085\u2028\u2029]/.test(run) ? " " : run)
    .replace(/(?!\t)\p{Cc}/gu, " ")
    .trim();
}

/** Whether a trimmed name reads back as the key of a `key: value` line. */
export function isName(name: string): boolean {
  return /^[^<#:][^:]*$/.test(name) && !BREAK_OR_CONTROL.test(name) && name.isWellFormed();
}

export function isBlockerStage(stage: string): boolean {
  return stage.length <= MAX_BLOCKER_STAGE_LENGTH && !/[[\]]/.test(stage) && !BREAK_OR_CONTROL.test(stage);
}

export function isRealDay(date: string): boolean {
  const time = /^\d{4}-\d\d-\d\d$/.test(date) ? Date.parse(date) : NaN;
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(date);
}

/** A `position` status as it is stored, or `undefined` if it is none of those that the pipeline uses. */
export function acceptedStatus(text: string): string | undefined {
  const [, pauses = "", status = ""] = text.trim().match(/^((?:paused: *)*)(.*)$/s) ?? [];
  const isLabel = status.length <= MAX_STATUS_LENGTH && status.isWellFormed() && !BREAK_OR_CONTROL.test(status) &&
    [STAGE_LABEL, DONE_LABEL, SUMMARY].some((form) => form.test(status));
  const accepted = isLabel ? status : memberOf(PLAIN_STATUSES, status);
  return accepted && pauses + accepted;
}

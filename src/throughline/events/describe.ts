// An event as one line that a person can read. Types that are not known here still show their details.
import { clip, isObject, type JsonObject, oneLine, ownValue } from "../../shared/values.ts";
import type { TimelineEvent } from "./event.ts";

export interface DescribedEvent extends TimelineEvent {
  summary: string;
}

const MAX_SUMMARY = 240;
const MAX_DEPTH = 4;
/** Bookkeeping, which `--json` still gives. */
const UNSHOWN = new Set(["pid", "serverPid", "call", "key", "count", "revision", "_meta"]);

const SENTENCES: Record<string, (payload: JsonObject) => string> = {
  "state.transition": ({ from, to, pass, blockers }) =>
    joined(" ", joined(" → ", from, to), pass === false && `vetoed: ${words(blockers)}`),
  "state.mutation": ({ tool, diff }) => joined(": ", words(tool).replace(/^gdd_state__/, ""), change(diff)),
  "decision.recorded": ({ title, status, supersedes }) =>
    joined(" ", title, aside(status !== "accepted" && status, words(supersedes) && `supersedes ${words(supersedes)}`)),
  "evidence.recorded": ({ summary }) => words(summary),
  "reflection.recorded": ({ outcome, summary }) => joined(": ", outcome, summary),
  "session.started": ({ branch }) => words(branch) && `on ${words(branch)}`,
  "state.updated": ({ changed, reason }) => joined(": ", changed, reason),
  call: ({ tool, task }) => joined(" ", tool, task),
  result: ({ tool, task, ok, error }) => joined(" ", tool, task, ok === false ? `failed: ${words(error)}` : "ok"),
  verdict: ({ task, verdict, detail }) => joined(": ", joined(" ", task, verdict), detail),
};

export function describe(event: TimelineEvent): DescribedEvent {
  const { project_id, task_id, ...details } = event.payload;
  const sentence = ownValue(SENTENCES, event.type)?.(details) || words(details);
  return { ...event, summary: clip(oneLine(joined(": ", joined(" ", project_id, task_id), sentence)), MAX_SUMMARY) };
}

/** An entry that was added or removed speaks for itself. */
function change(diff: unknown): string {
  const entry = isObject(diff) && Object.values(diff).filter(isObject).find(({ text }) => typeof text === "string");
  if (entry) return joined(" ", entry.id, entry.text, aside(entry.status));
  return words(isObject(diff) && isObject(diff.diff) ? diff.diff : diff);
}

function aside(...parts: unknown[]): string {
  return joined(", ", ...parts).replace(/^.+$/s, "($&)");
}

function joined(separator: string, ...parts: unknown[]): string {
  return parts.map((part) => part === false ? "" : words(part)).filter(Boolean).join(separator);
}

function words(value: unknown, depth: number = 0): string {
  if (value === undefined || value === null) return "";
  if (typeof value !== "object") return String(value);
  if (depth > MAX_DEPTH) return "…";
  const inner = (item: unknown): string => words(item, depth + 1);
  if (Array.isArray(value)) return value.map(inner).filter(Boolean).join(", ");
  if ("after" in value) {
    return ["before" in value && inner(value.before), inner(value.after)].filter(Boolean).join(" → ");
  }
  return Object.entries(value).flatMap(([key, item]) => {
    const text = UNSHOWN.has(key) ? "" : inner(item);
    // Commits are known by their first characters.
    return text ? `${key.replaceAll("_", " ")} ${text.replace(/^([0-9a-f]{8})[0-9a-f]{32,56}$/, "$1")}` : [];
  }).join(", ");
}

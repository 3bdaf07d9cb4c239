// The self-closing tags of `prototyping` and `quality_gate`.
import type { Run, Sketch, Skipped, Spike } from "../state.ts";
import { memberOf, RUN_STATUSES, SPIKE_VERDICTS } from "../vocabulary.ts";

const ATTRIBUTE = /\s*([^\s="']+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))/gy;

/** A tag's attributes, if the line is that tag and nothing else. */
function attributesOf(line: string, tag: string): Record<string, string | undefined> | undefined {
  const [, name, inside = ""] = line.trim().match(/^<(\w+)(\s.*)\/>$/s) ?? [];
  if (name !== tag) return undefined;
  const matches = [...inside.matchAll(ATTRIBUTE)];
  if (matches.map(([whole]) => whole).join("") !== inside.trimEnd()) return undefined;
  return Object.fromEntries(matches.map(([, key, double, single, bare]) => [key, double ?? single ?? bare]));
}

function others(attributes: Record<string, string | undefined>): Record<string, string> {
  return Object.fromEntries(Object.entries(attributes).map(([key, value = ""]) => [key, value]));
}

function toSketch(attributes: Record<string, string | undefined>): Sketch | undefined {
  const { slug, cycle, decision, status = "resolved", ...rest } = attributes;
  if (slug === undefined || cycle === undefined || decision === undefined) return undefined;
  return memberOf(["resolved"], status) && { slug, cycle, decision, status: "resolved", extra_attrs: others(rest) };
}

export function readSketch(line: string): Sketch | undefined {
  return toSketch(attributesOf(line, "sketch") ?? {});
}

export function readSpike(line: string): Spike | undefined {
  const { verdict: word, ...rest } = attributesOf(line, "spike") ?? {};
  const [sketch, verdict] = [toSketch(rest), memberOf(SPIKE_VERDICTS, word)];
  return sketch && verdict && { ...sketch, verdict };
}

export function readSkipped(line: string): Skipped | undefined {
  const { at, cycle, reason, ...rest } = attributesOf(line, "skipped") ?? {};
  if (at === undefined || cycle === undefined || reason === undefined) return undefined;
  return { at, cycle, reason, extra_attrs: others(rest) };
}

export function readRun(line: string): Run | undefined {
  const { started_at, completed_at, status: word, iteration = "", commands_run, ...rest } = attributesOf(line, "run") ??
    {};
  const status = memberOf(RUN_STATUSES, word);
  if (started_at === undefined || completed_at === undefined || commands_run === undefined) return undefined;
  if (!status || !/^\d{1,15}$/.test(iteration)) return undefined;
  return { started_at, completed_at, status, iteration: Number(iteration), commands_run, extra_attrs: others(rest) };
}

export function tagLine(tag: string, { extra_attrs, ...known }: Sketch | Spike | Skipped | Run): string {
  const attributes = Object.entries({ ...known, ...extra_attrs })
    .map(([key, value]) => String(value).includes('"') ? `${key}='${value}'` : `${key}="${value}"`);
  return `<${tag} ${attributes.join(" ")}/>`;
}

import { listFolder } from "../../../src/shared/storage/files.ts";
import { clip, compareText, isObject, type JsonObject } from "../../../src/shared/values.ts";
import { snapshot } from "../../support/decision_state.ts";
import type { Scratch } from "../../support/scratch.ts";
import type { Random } from "../random.ts";
import { judgeUpdates } from "./decision_model.ts";
import { type Call, dataOf, describe, type Operation } from "./history.ts";
import type { Subject } from "./subject.ts";

const STORE = ".claude-state";
/** Where each tool's records go. Each call adds at most one. */
const FOLDERS: Record<string, string> = {
  record_decision: "decisions",
  record_evidence: "evidence",
  reflect_outcome: "reflections",
  revise_decision: "revisions",
};

function nextCall(random: Random, tag: string, history: readonly Operation[]): Call {
  const call = (tool: string, args: Call["args"]) => (): Call => ({ tool, args });
  const update = (args: JsonObject): () => Call => call("update_state", { ...args, reason: tag });
  const revision = history.map(dataOf).findLast((data) => data?.update_id)?.revision;
  const decision = { title: tag, decision: `Use ${random.pick(["queues", "tables", "files"])} for ${tag}` };
  const gone = history.filter((operation) => operation.tool === "forget" && dataOf(operation)).map(({ args }) =>
    args.id
  );
  const earlier = history.map(dataOf).findLast((data) => data?.related && !gone.includes(data.id))?.id;
  const fact = { facts: [`fact ${random.below(12)}`] };
  return random.weighted([
    [14, call("record_decision", decision)],
    [4, call("record_decision", { ...decision, supersedes: earlier })],
    [10, call("record_decision", { ...decision, evidence: [`Found by ${tag}`] })],
    [16, call("record_evidence", { summary: tag })],
    [16, call("reflect_outcome", { summary: tag, outcome: "success", decision_id: earlier })],
    [8, earlier ? call("revise_decision", { id: earlier, applies_when: tag, reason: tag }) : call("get_state", {})],
    [2, earlier ? call("forget", { id: earlier }) : call("get_state", {})],
    [9, update({ append: fact })],
    [7, update({ remove: fact })],
    [10, update({ patch: { [`key${random.below(3)}`]: tag } })],
    [5, update({ patch: { guarded: tag }, expected_revision: revision })],
    [4, call("get_state", {})],
    [5, earlier ? call("search_state", { id: earlier }) : call("get_state", {})],
  ]);
}

function recordsIn(project: Scratch, folder: string): JsonObject[] {
  return listFolder(project.path(STORE, folder)).map(({ name }) =>
    JSON.parse(project.read(`${STORE}/${folder}/${name}`))
  );
}

/** Whether a `forget` of this id was sent before `time`, and so may have taken effect by then. */
function mayBeForgotten(history: readonly Operation[], id: unknown, time: number = Infinity): boolean {
  return history.some(({ tool, args, sentAt }) => tool === "forget" && args.id === id && sentAt < time);
}

function judgeRecords(project: Scratch, history: readonly Operation[]): string[] {
  const records = Object.values(FOLDERS).flatMap((folder) => recordsIn(project, folder))
    .sort((left, right) => compareText(String(left.created_at), String(right.created_at)));
  const byTag = Map.groupBy(records, ({ title, summary, reason }) => title ?? summary ?? reason);
  const findings = history.filter(({ tool }) => tool in FOLDERS).flatMap((operation) => {
    const { tool, args } = operation;
    const stored = byTag.get(args.title ?? args.summary ?? args.reason) ?? [];
    const data = dataOf(operation);
    const id = tool === "revise_decision" ? data?.revision_id : data?.id;
    if (id && !stored.some((record) => record.id === id) && !mayBeForgotten(history, data?.id)) {
      return `an acknowledged write is lost: ${describe(operation)}`;
    }
    if (stored.some(({ decision }) => decision !== args.decision)) {
      return `a record has the wrong text: ${describe(operation)}`;
    }
    if (!args.evidence) return [];
    const briefs = stored.filter(({ id }) => project.exists(`${STORE}/briefs/${id}.md`));
    const isWhole = [briefs, byTag.get(`Evidence for: ${args.title}`) ?? []].every(({ length }) =>
      length === stored.length
    );
    return isWhole ? [] : `a change is half there: ${describe(operation)}`;
  });
  const last = history.at(-1);
  const counts = last && dataOf(last)?.counts;
  const miscounted = ["decisions", "evidence", "reflections"]
    .filter((folder) => !isObject(counts) || counts[folder] !== listFolder(project.path(STORE, folder)).length);
  return [
    ...findings,
    ...judgeRetries(records, history),
    ...miscounted.map((folder) => `get_state miscounts ${folder}/`),
  ];
}

/** A call that is sent again is stored again only if another of its kind came between. */
function judgeRetries(records: readonly JsonObject[], history: readonly Operation[]): string[] {
  const lastOfType = new Map<unknown, JsonObject>();
  const forgets = history.some(({ tool }) => tool === "forget");
  return records.filter(({ call_hash }) => call_hash).flatMap((record) => {
    const last = lastOfType.get(record.type);
    lastOfType.set(record.type, record);
    // The decision that came between may have been forgotten since.
    if (last?.call_hash !== record.call_hash || (record.type === "decision" && forgets)) return [];
    return `a retry is stored twice: ${record.id}`;
  });
}

/** Only a call that names a forgotten decision may fail. */
function judgeFailures(history: readonly Operation[]): string[] {
  return history.filter((operation) => {
    const { tool, args, reply, endedAt } = operation;
    if (reply?.success !== false || tool === "update_state") return false;
    const others = history.filter((other) => other !== operation);
    return reply.error.code !== "UNKNOWN_ID" ||
      !mayBeForgotten(others, args.id ?? args.decision_id ?? args.supersedes, endedAt);
  }).map((operation) => `a sound call failed: ${describe(operation)}`);
}

/** In one checkout each revision follows exactly the one before it, and nothing names a forgotten decision. */
function judgeRevisionsAndForgetting(project: Scratch, history: readonly Operation[]): string[] {
  const chains = Map.groupBy(recordsIn(project, "revisions"), ({ decision_id }) => decision_id);
  const forked = [...chains].filter(([, chain]) =>
    new Set(chain.map(({ parents }) => String(parents))).size < chain.length
  );
  const everything = JSON.stringify([snapshot(project), snapshot(project, `${STORE}/.local`)]);
  const remembered = history.filter((one) =>
    one.tool === "forget" && dataOf(one) && everything.includes(String(one.args.id))
  );
  return [
    ...forked.map(([id]) => `two revisions of ${id} follow the same one`),
    ...remembered.map((operation) => `a forgotten id is still stored: ${describe(operation)}`),
  ];
}

async function judge(project: Scratch, history: readonly Operation[]): Promise<string[]> {
  const sessions = recordsIn(project, "sessions").length;
  const findings = [
    ...judgeRecords(project, history),
    ...judgeFailures(history),
    ...judgeRevisionsAndForgetting(project, history),
    ...judgeUpdates(history, recordsIn(project, "updates")),
    ...sessions === 1 ? [] : [`one checkout has ${sessions} sessions`],
  ];
  const { code, stdout, stderr } = await project.run("decision-state", ["check"]);
  return code === 0 ? findings : [...findings, `check fails: ${clip(stdout + stderr, 300)}`];
}

export const decisionState: Subject = {
  name: "decision-state",
  prepare: () => {},
  nextCall,
  mayRepeat: ({ tool }) => tool in FOLDERS,
  wrote(operation: Operation): boolean {
    const data = dataOf(operation);
    return Boolean(
      operation.tool in FOLDERS ? data && !data.duplicate && data.revision_id !== null : data?.update_id ?? data?.note,
    );
  },
  lastCalls: [{ tool: "record_evidence", args: { summary: "end" } }, { tool: "get_state", args: {} }],
  judge,
};

import { listFolder } from "../../../src/shared/storage/files.ts";
import { clip, isObject, type JsonObject } from "../../../src/shared/values.ts";
import type { Scratch } from "../../support/scratch.ts";
import type { Random } from "../random.ts";
import { judgeUpdates } from "./decision_model.ts";
import { type Call, dataOf, describe, type Operation } from "./history.ts";
import type { Subject } from "./subject.ts";

const STORE = ".claude-state";
/** Where each tool's records go. They only ever add one, so their order does not matter. */
const FOLDERS: Record<string, string> = {
  record_decision: "decisions",
  record_evidence: "evidence",
  reflect_outcome: "reflections",
};

function nextCall(random: Random, tag: string, history: readonly Operation[]): Call {
  const call = (tool: string, args: Call["args"]) => (): Call => ({ tool, args });
  const update = (args: JsonObject): () => Call => call("update_state", { ...args, reason: tag });
  const latestWith = (field: string): JsonObject | undefined => {
    const found = history.findLast((operation) => dataOf(operation)?.[field]);
    return found && dataOf(found);
  };
  const decision = { title: tag, decision: `Use ${random.pick(["queues", "tables", "files"])} for ${tag}` };
  const earlier = latestWith("related")?.id;
  const fact = { facts: [`fact ${random.below(12)}`] };
  return random.weighted([
    [14, call("record_decision", decision)],
    [4, call("record_decision", { ...decision, supersedes: earlier })],
    [10, call("record_decision", { ...decision, evidence: [`Found by ${tag}`] })],
    [16, call("record_evidence", { summary: tag })],
    [16, call("reflect_outcome", { summary: tag, outcome: "success", decision_id: earlier })],
    [9, update({ append: fact })],
    [7, update({ remove: fact })],
    [10, update({ patch: { [`key${random.below(3)}`]: tag } })],
    [5, update({ patch: { guarded: tag }, expected_revision: latestWith("update_id")?.revision })],
    [4, call("get_state", {})],
    [5, earlier ? call("search_state", { id: earlier }) : call("get_state", {})],
  ]);
}

function recordsIn(project: Scratch, folder: string): JsonObject[] {
  return listFolder(project.path(STORE, folder)).map(({ name }) =>
    JSON.parse(project.read(`${STORE}/${folder}/${name}`))
  );
}

function judgeRecords(project: Scratch, history: readonly Operation[]): string[] {
  const records = Object.values(FOLDERS).flatMap((folder) => recordsIn(project, folder));
  const byTag = Map.groupBy(records, ({ title, summary }) => title ?? summary);
  const calls = history.filter(({ tool }) => tool in FOLDERS);
  const findings = calls.flatMap((operation) => {
    const { args, reply } = operation;
    const [record, twin] = byTag.get(args.title ?? args.summary) ?? [];
    if (reply && !reply.success) return `a sound call failed: ${describe(operation)}`;
    if (twin) return `a repeated call is stored twice: ${describe(operation)}`;
    if (reply && record?.id !== reply.data.id) return `an acknowledged write is lost: ${describe(operation)}`;
    if (record && record.decision !== args.decision) return `a record has the wrong text: ${describe(operation)}`;
    if (!args.evidence) return [];
    const parts = [
      record,
      byTag.get(`Evidence for: ${args.title}`),
      project.exists(`${STORE}/briefs/${record?.id}.md`),
    ];
    return parts.every(Boolean) || !parts.some(Boolean) ? [] : `a change is half there: ${describe(operation)}`;
  });
  const unseen = history.filter(({ tool, reply }) => tool === "search_state" && reply?.success === false);
  const last = history.at(-1);
  const counts = last && dataOf(last)?.counts;
  const miscounted = Object.values(FOLDERS)
    .filter((folder) => !isObject(counts) || counts[folder] !== listFolder(project.path(STORE, folder)).length);
  return [
    ...findings,
    ...unseen.map((operation) => `an acknowledged write is not seen: ${describe(operation)}`),
    ...miscounted.map((folder) => `get_state miscounts ${folder}/`),
  ];
}

async function judge(project: Scratch, history: readonly Operation[]): Promise<string[]> {
  const sessions = recordsIn(project, "sessions").length;
  const findings = [
    ...judgeRecords(project, history),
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
    return Boolean(operation.tool in FOLDERS ? data && !data.duplicate : data?.update_id);
  },
  lastCalls: [{ tool: "record_evidence", args: { summary: "end" } }, { tool: "get_state", args: {} }],
  judge,
};

// The three calls that add records. Each drafts its files for the store to commit together.
import { statIfPresent } from "../../shared/storage/files.ts";
import { clip, type JsonObject } from "../../shared/values.ts";
import { type Evidence, type EvidenceInput, type FindingInput, normalizeEvidence } from "./evidence.ts";
import { relatedDecisions } from "../search/relevance.ts";
import { contentHash } from "../model/json_values.ts";
import type { Draft } from "../store/draft.ts";
import { MAX_TITLE_LENGTH, type Status } from "../model/entry.ts";
import { shownPath } from "../store/record_files.ts";
import { requireRecord } from "../store/view.ts";
import { briefFile, renderBrief } from "../rules/brief.ts";
import { type Alternative, decisionFields } from "../model/decision_fields.ts";
import { governedPaths } from "../reads/governed_files.ts";
import { statusOf, successorIds, tookEffect } from "../rules/links.ts";

export const OUTCOMES = ["success", "partial", "failure"] as const;
export const GIVEN_STATUSES = ["accepted", "proposed", "rejected", "deprecated"] as const;

export interface DecisionRequest {
  title: string;
  decision: string;
  rationale?: string;
  context?: string;
  alternatives?: (string | Alternative)[];
  consequences?: string[];
  status?: typeof GIVEN_STATUSES[number];
  tags?: string[];
  /** The paths, folders or globs that it governs. */
  files?: string[];
  /** Phrases that say when to recall it: symptoms and tasks. */
  applies_when?: string[];
  supersedes?: string[];
  evidence?: FindingInput[];
  evidence_context?: Partial<EvidenceInput> & { tags?: string[] };
  evidence_ids?: string[];
}

export interface ReflectionRequest {
  summary: string;
  outcome: typeof OUTCOMES[number];
  decision_id?: string;
  lessons?: string[];
  follow_ups?: string[];
}

/** `duplicate` marks the answer to a call that repeats an earlier one of the session. */
export type Recorded = { id: string; session_id: string; duplicate?: boolean };

export type RecordedDecision = Recorded & {
  evidence_id?: string;
  brief_path?: string;
  related: { id: string; title: string; status?: Status }[];
};

export async function recordEvidence(
  draft: Draft,
  request: EvidenceInput & { tags?: string[] },
): Promise<Recorded & { evidence: JsonObject }> {
  const callHash = await contentHash(["evidence", request]);
  const earlier = draft.earlierResult(callHash);
  if (earlier) {
    const { summary, sources, findings, limitations, confidence } = draft.view.contentOf(earlier);
    const evidence = { summary, sources, findings, limitations, confidence };
    return { id: earlier.id, evidence, session_id: draft.sessionId(), duplicate: true };
  }
  const evidence = await normalizeEvidence(draft.view, request);
  return { id: addEvidence(draft, evidence, request.tags, callHash), evidence, session_id: draft.sessionId() };
}

function addEvidence(draft: Draft, evidence: Evidence, tags: string[] = [], callHash?: string): string {
  const id = draft.add("evidence", evidence.summary, { ...evidence, tags: distinct(tags), call_hash: callHash });
  draft.log("evidence.recorded", { id, summary: clip(evidence.summary, MAX_TITLE_LENGTH) });
  return id;
}

export async function recordDecision(draft: Draft, request: DecisionRequest): Promise<RecordedDecision> {
  const { view } = draft;
  const { title, status = "accepted" } = request;
  const replaced = distinct(request.supersedes).map((id) => requireRecord(view, id, "decision"));
  const linked = distinct(request.evidence_ids).map((id) => requireRecord(view, id, "evidence"));
  const files = governedPaths(view.location, request.files ?? []);
  const fields = decisionFields({
    ...request,
    files,
    tags: distinct(request.tags),
    applies_when: distinct(request.applies_when),
  });
  const supersedes = replaced.map(({ id }) => id);

  const callHash = await contentHash(["decision", request]);
  const earlier = draft.earlierResult(callHash);
  const except = [...tookEffect(status) ? supersedes : [], ...earlier ? [earlier.id] : []];
  const related = relatedDecisions(view.catalog, title, request.decision, except)
    .map((entry) => ({ id: entry.id, title: entry.title, status: statusOf(view.catalog, entry) }));
  const reply = (id: string, evidenceId: string | undefined, hasBrief: boolean): RecordedDecision => ({
    id,
    ...evidenceId && { evidence_id: evidenceId },
    ...hasBrief && { brief_path: shownPath(view.location, briefFile(id)) },
    session_id: draft.sessionId(),
    related,
  });
  if (earlier) {
    const ownEvidence = earlier.evidenceIds?.find((id) => !linked.some((entry) => entry.id === id));
    const hasBrief = statIfPresent(`${view.location.folder}/${briefFile(earlier.id)}`) !== undefined;
    return { ...reply(earlier.id, ownEvidence, hasBrief), duplicate: true };
  }

  const given = evidenceIn(request);
  const own = given && await normalizeEvidence(view, given);
  const evidenceId = own && addEvidence(draft, own, request.evidence_context?.tags ?? request.tags);
  const evidence_ids = [...evidenceId ? [evidenceId] : [], ...linked.map(({ id }) => id)];
  const id = draft.add("decision", title, { title, status, ...fields, supersedes, evidence_ids, call_hash: callHash });
  const evidence = [...own ? [own] : [], ...linked.map(view.contentOf)];
  if (evidence.length > 0) {
    const subject = { ...fields, id, title, status, time: draft.time, evidence };
    draft.files.set(briefFile(id), renderBrief({ ...subject, replaced: tookEffect(status) ? replaced : [] }));
  }
  draft.log("decision.recorded", { id, title, status, supersedes });

  for (const entry of replaced) {
    const rivals = successorIds(view.catalog, entry).join(", ");
    if (!tookEffect(status)) {
      view.warnings.push({ message: `${entry.id} stands: a ${status} decision supersedes nothing.` });
    } else if (rivals) {
      view.warnings.push({ message: `${entry.id} was already superseded by ${rivals}, which stands too.` });
    }
  }
  return reply(id, evidenceId, evidence.length > 0);
}

/** The two forms of evidence as one. */
function evidenceIn(
  { title, evidence = [], evidence_context: context = {} }: DecisionRequest,
): EvidenceInput | undefined {
  if (evidence.length === 0 && Object.keys(context).length === 0) return undefined;
  const summary = context.summary || `Evidence for: ${title}`;
  return { ...context, summary, findings: [...context.findings ?? [], ...evidence] };
}

export async function reflectOutcome(draft: Draft, request: ReflectionRequest): Promise<Recorded> {
  const { summary, outcome, lessons = [], follow_ups = [] } = request;
  const decision_id = request.decision_id ? requireRecord(draft.view, request.decision_id, "decision").id : undefined;
  const callHash = await contentHash(["reflection", request]);
  const earlier = draft.earlierResult(callHash);
  if (earlier) return { id: earlier.id, session_id: draft.sessionId(), duplicate: true };
  const fields = { summary, outcome, decision_id, lessons, follow_ups, call_hash: callHash };
  const id = draft.add("reflection", summary, fields);
  draft.log("reflection.recorded", { id, summary: clip(summary, MAX_TITLE_LENGTH), outcome, decision_id });
  return { id, session_id: draft.sessionId() };
}

function distinct(texts: readonly string[] = []): string[] {
  return [...new Set(texts.map((text) => text.trim()).filter(Boolean))];
}

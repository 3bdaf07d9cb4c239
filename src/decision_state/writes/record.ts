// The three calls that add records. Each drafts its files for the store to commit together.
import { statIfPresent } from "../../shared/storage/files.ts";
import type { JsonObject } from "../../shared/values.ts";
import { type EvidenceInput, type FindingInput, normalizeEvidence } from "./evidence.ts";
import { relatedDecisions } from "../search/relevance.ts";
import { contentHash } from "../model/json_values.ts";
import type { Draft } from "../store/draft.ts";
import type { Status } from "../model/entry.ts";
import { shownPath } from "../store/record_files.ts";
import { requireRecord } from "../store/view.ts";
import { briefFile, renderBrief } from "../rules/brief.ts";
import { type Alternative, decisionFields } from "../model/decision_fields.ts";
import { governedPaths, hashFiles } from "../reads/governed_files.ts";
import { reflectionsOn, revisionsOf, statusOf, successorIds, tookEffect } from "../rules/links.ts";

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

/** `duplicate` marks the answer to a call that repeats the session's last one of its kind. */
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
  const evidence = await normalizeEvidence(draft.view, request);
  const call_hash = await contentHash([request, evidence.sources]);
  const earlier = draft.retried("evidence", call_hash);
  const id = earlier?.id ??
    draft.add("evidence", evidence.summary, { ...evidence, tags: distinct(request.tags), call_hash });
  return { id, evidence, session_id: draft.sessionId(), ...earlier && { duplicate: true } };
}

export async function recordDecision(draft: Draft, request: DecisionRequest): Promise<RecordedDecision> {
  const { view } = draft;
  const { title, status = "accepted", evidence_context: context } = request;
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
  const given = evidenceIn(request);
  const own = given && await normalizeEvidence(view, given);

  const call_hash = await contentHash([request, files, own?.sources]);
  const last = draft.retried("decision", call_hash);
  // Recording a decision again after it was revised or superseded is no retry.
  const isAsRecorded = last &&
    revisionsOf(view.catalog, last.id).length + successorIds(view.catalog, last).length === 0;
  const earlier = isAsRecorded ? last : undefined;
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

  // The evidence may outlive the decision, so its id takes no words from the title.
  const evidenceId = own &&
    draft.add("evidence", context?.summary ?? "", { ...own, tags: distinct(context?.tags ?? request.tags) });
  const evidence_ids = [...evidenceId ? [evidenceId] : [], ...linked.map(({ id }) => id)];
  const hashes = await hashFiles(view, files);
  const file_hashes = hashes.length > 0 ? hashes : undefined;
  const id = draft.add("decision", title, {
    title,
    status,
    ...fields,
    supersedes,
    evidence_ids,
    file_hashes,
    call_hash,
  });
  const evidence = [...own ? [own] : [], ...linked.map(view.contentOf)];
  if (evidence.length > 0) {
    const subject = { ...fields, id, title, status, time: draft.time, evidence };
    draft.files.set(briefFile(id), renderBrief({ ...subject, replaced: tookEffect(status) ? replaced : [] }));
  }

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

export function defaultEvidenceSummary(title: string): string {
  return `Evidence for: ${title}`;
}

/** The two forms of evidence as one. */
function evidenceIn(
  { title, evidence = [], evidence_context: context = {} }: DecisionRequest,
): EvidenceInput | undefined {
  if (evidence.length === 0 && Object.keys(context).length === 0) return undefined;
  const summary = context.summary || defaultEvidenceSummary(title);
  return { ...context, summary, findings: [...context.findings ?? [], ...evidence] };
}

export async function reflectOutcome(draft: Draft, request: ReflectionRequest): Promise<Recorded> {
  const { summary, outcome, lessons = [], follow_ups = [] } = request;
  const decision = request.decision_id ? requireRecord(draft.view, request.decision_id, "decision") : undefined;
  const call_hash = await contentHash(request);
  const last = draft.retried("reflection", call_hash);
  // A merge may have brought a later outcome, which this call then answers.
  const earlier = last && (!decision || reflectionsOn(draft.view.catalog, decision)[0] === last) ? last : undefined;
  const id = earlier?.id ??
    draft.add("reflection", summary, { summary, outcome, decision_id: decision?.id, lessons, follow_ups, call_hash });
  return { id, session_id: draft.sessionId(), ...earlier && { duplicate: true } };
}

export function distinct(texts: readonly string[] = []): string[] {
  return [...new Set(texts.map((text) => text.trim()).filter(Boolean))];
}

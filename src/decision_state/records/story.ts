// A decision with all that surrounds it, in one fixed shape whoever wrote the files.
import type { JsonObject } from "../../shared/values.ts";
import type { StaleSource } from "../evidence/source_files.ts";
import { textOf, textsOf } from "../store/lenient.ts";
import { requireRecord, type View } from "../store/view.ts";
import { type DecisionFields, decisionFields } from "./decision_fields.ts";
import { evidenceFields } from "./evidence_fields.ts";
import { recordDetail, type RecordSummary, summarize } from "./summary.ts";

export interface EvidenceStory {
  id: string;
  summary: string;
  confidence?: string;
  findings: string[];
  /** `place` is a path or an address. */
  sources: { place: string; excerpt?: string; stale?: StaleSource["reason"] }[];
  limitations: string[];
}

export interface OutcomeStory {
  id: string;
  date: string | null;
  outcome?: string;
  summary: string;
  lessons: string[];
  followUps: string[];
}

export interface DecisionStory extends DecisionFields {
  summary: RecordSummary;
  path: string;
  /** The supersede chain around it, oldest first, itself included. */
  chain: RecordSummary[];
  evidence: EvidenceStory[];
  /** Newest first. */
  outcomes: OutcomeStory[];
}

/** @throws {ToolError} `UNKNOWN_ID` */
export async function decisionStory(view: View, id: string): Promise<DecisionStory> {
  const summary = await summarize(view, requireRecord(view, id, "decision"));
  const { record, links, path } = await recordDetail(view, id);
  const contentOf = ({ id }: RecordSummary): JsonObject => view.contentOf(requireRecord(view, id));
  return {
    ...decisionFields(record),
    summary,
    path,
    chain: [...links.supersedes.toReversed(), summary, ...links.superseded_by],
    evidence: links.evidence.map((evidence) => evidenceStory(evidence, contentOf(evidence))),
    outcomes: links.reflections.map((reflection) => outcomeStory(reflection, contentOf(reflection))),
  };
}

function evidenceStory({ id, title, stale = [] }: RecordSummary, content: JsonObject): EvidenceStory {
  const { summary = title, confidence, findings, sources, limitations } = evidenceFields(content);
  return {
    id,
    summary,
    confidence,
    findings: findings.map(({ text }) => text),
    sources: sources.map((source) => ({
      place: source.place ?? source.title ?? "",
      excerpt: source.excerpts[0],
      stale: stale.find(({ path }) => path === source.path)?.reason,
    })),
    limitations,
  };
}

function outcomeStory({ id, date, outcome, title }: RecordSummary, content: JsonObject): OutcomeStory {
  const summary = textOf(content.summary) ?? title;
  return { id, date, outcome, summary, lessons: textsOf(content.lessons), followUps: textsOf(content.follow_ups) };
}

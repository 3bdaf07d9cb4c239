// A decision with all that surrounds it, in one fixed shape whoever wrote the files.
import { asObject, type JsonObject } from "../../shared/values.ts";
import { importedText } from "../rules/record_text.ts";
import { revisionHistory, type RevisionSummary } from "../rules/revisions.ts";
import { readRevisions } from "../store/record_files.ts";
import type { StaleSource } from "./staleness.ts";
import { textOf, textsOf } from "../model/stored_values.ts";
import { requireRecord, type View } from "../store/view.ts";
import { type DecisionFields, decisionFields } from "../model/decision_fields.ts";
import { evidenceFields } from "../model/evidence_fields.ts";
import { recordDetail, type RecordSummary, summarize } from "./summary.ts";

export interface EvidenceDetail {
  id: string;
  summary: string;
  confidence?: string;
  findings: string[];
  /** `place` is a path or an address. */
  sources: { place: string; excerpt?: string; stale?: StaleSource["reason"] }[];
  limitations: string[];
}

export interface OutcomeDetail {
  id: string;
  date: string | null;
  outcome?: string;
  summary: string;
  lessons: string[];
  followUps: string[];
}

export interface DecisionDetail extends DecisionFields {
  summary: RecordSummary;
  path: string;
  /** The supersede chain around it, oldest first, itself included. */
  chain: RecordSummary[];
  evidence: EvidenceDetail[];
  /** Newest first. */
  outcomes: OutcomeDetail[];
  /** Oldest first. */
  revisions: RevisionSummary[];
  /** The whole Markdown of an imported record, of which the other fields are extracts. */
  text?: string;
  /** An imported record's other front matter, such as `deciders: platform, billing`. */
  frontMatter: string[];
}

/** @throws {ToolError} `UNKNOWN_ID` */
export async function decisionDetail(view: View, id: string): Promise<DecisionDetail> {
  const entry = requireRecord(view, id, "decision");
  const summary = await summarize(view, entry);
  const { record, links, path } = await recordDetail(view, id);
  const contentOf = ({ id }: RecordSummary): JsonObject => view.contentOf(requireRecord(view, id));
  return {
    ...decisionFields(record),
    summary,
    path,
    chain: [...links.supersedes.toReversed(), summary, ...links.superseded_by],
    evidence: links.evidence.map((evidence) => evidenceDetail(evidence, contentOf(evidence))),
    outcomes: links.reflections.map((reflection) => outcomeDetail(reflection, contentOf(reflection))),
    revisions: revisionHistory(readRevisions(view.location, view.catalog, id)),
    text: importedText(view.contentOf(entry)),
    frontMatter: Object.entries(asObject(record.front_matter)).map(([key, value]) =>
      `${key}: ${textsOf(value).join(", ")}`
    ),
  };
}

function evidenceDetail({ id, title, stale = [] }: RecordSummary, content: JsonObject): EvidenceDetail {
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

function outcomeDetail({ id, date, outcome, title }: RecordSummary, content: JsonObject): OutcomeDetail {
  const summary = textOf(content.summary) ?? title;
  return { id, date, outcome, summary, lessons: textsOf(content.lessons), followUps: textsOf(content.follow_ups) };
}

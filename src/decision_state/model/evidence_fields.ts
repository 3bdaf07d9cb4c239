import { isObject, type JsonObject } from "../../shared/values.ts";
import { listOf, textOf, textsOf } from "./stored_values.ts";

export interface StoredSource {
  id?: string;
  title?: string;
  path?: string;
  /** The path, or else the address. */
  place?: string;
  lines?: string;
  excerpts: string[];
  verification: string;
}

export interface StoredFinding {
  text: string;
  sourceIds: string[];
  confidence?: string;
}

/** What a piece of evidence says. */
export interface EvidenceFields {
  summary?: string;
  confidence?: string;
  findings: StoredFinding[];
  sources: StoredSource[];
  limitations: string[];
}

/** Reads those fields from a stored record, whoever wrote it. */
export function evidenceFields(record: JsonObject): EvidenceFields {
  return {
    summary: textOf(record.summary),
    confidence: textOf(record.confidence),
    findings: listOf(record.findings).flatMap((item) => findingFrom(isObject(item) ? item : { text: item }) ?? []),
    sources: listOf(record.sources).map((item) => sourceFrom(isObject(item) ? item : { title: item })),
    limitations: textsOf(record.limitations),
  };
}

function findingFrom(finding: JsonObject): StoredFinding | undefined {
  const text = textOf(finding.text);
  return text ? { text, sourceIds: textsOf(finding.source_refs), confidence: textOf(finding.confidence) } : undefined;
}

function sourceFrom(source: JsonObject): StoredSource {
  return {
    id: textOf(source.source_id),
    title: textOf(source.title),
    path: textOf(source.path),
    place: textOf(source.path) ?? textOf(source.uri),
    lines: textOf(source.lines),
    excerpts: textsOf([source.excerpt, source.other_excerpts].flat()),
    verification: textOf(source.verification_status) ?? "unverified",
  };
}

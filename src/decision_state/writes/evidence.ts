import { quote } from "../../shared/values.ts";
import type { View } from "../store/view.ts";
import { checkSources, type Source, type SourceInput } from "./sources.ts";

export const CONFIDENCES = ["low", "medium", "high"] as const;

export type Confidence = typeof CONFIDENCES[number];

export type FindingInput = string | { text: string; source_refs?: string[]; confidence?: Confidence | number };

export interface EvidenceInput {
  summary: string;
  sources?: (string | SourceInput)[];
  findings?: FindingInput[];
  limitations?: string[];
  confidence?: Confidence | number;
}

export type Finding = { text: string; source_refs: string[]; confidence: Confidence };

export type Evidence = {
  summary: string;
  sources: Source[];
  findings: Finding[];
  limitations: string[];
  confidence: Confidence;
};

/** Brings evidence to its stored shape. What could not be verified becomes a limitation and a warning. */
export async function normalizeEvidence(view: View, input: EvidenceInput): Promise<Evidence> {
  const { sources, names, problems } = await checkSources(view, input.sources ?? []);
  const findings = new Map<string, Finding>();
  for (const given of input.findings ?? []) {
    const { text, source_refs = [], confidence } = typeof given === "string" ? { text: given } : given;
    const finding = findings.get(text) ?? { text, source_refs: [], confidence: levelOf(confidence) };
    findings.set(text, finding);
    for (const name of source_refs) {
      const id = names.get(name);
      if (id === undefined) problems.push(`A reference to the unknown source ${quote(name)} was dropped.`);
      else if (!finding.source_refs.includes(id)) finding.source_refs.push(id);
    }
  }
  for (const message of new Set(problems)) view.warnings.push({ message });
  return {
    summary: input.summary,
    sources,
    findings: [...findings.values()],
    limitations: [...new Set([...input.limitations ?? [], ...problems])],
    confidence: levelOf(input.confidence),
  };
}

function levelOf(confidence: Confidence | number = "medium"): Confidence {
  if (typeof confidence === "string") return confidence;
  return confidence >= 0.75 ? "high" : confidence >= 0.45 ? "medium" : "low";
}

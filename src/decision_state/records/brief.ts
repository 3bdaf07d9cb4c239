import { isObject, type JsonObject, oneLine } from "../../shared/values.ts";
import { type Entry, listOf, textOf, textsOf } from "../store/entry.ts";
import type { DecisionFields } from "./decision_fields.ts";
import { bulletList, codeSpan, escapeText, section } from "./markdown.ts";

export interface BriefSubject extends DecisionFields {
  id: string;
  title: string;
  status: string;
  time: string;
  replaced: readonly Entry[];
  /** The content of each evidence record that the decision rests on. */
  evidence: readonly JsonObject[];
}

export function briefFile(decisionId: string): string {
  return `briefs/${decisionId}.md`;
}

/** A decision and its evidence as one page for people. */
export function renderBrief(subject: BriefSubject): string {
  const { id, title, status, time, replaced, evidence, files, tags } = subject;
  const facts = [
    `**Status:** ${status}, ${time.slice(0, 10)}`,
    `**Record:** [${id}](../decisions/${id}.json)`,
    ...replaced.map((entry) => `**Supersedes:** ${inline(entry.title)} (${codeSpan(entry.id)})`),
    ...files.length > 0 ? [`**Governs:** ${files.map(codeSpan).join(", ")}`] : [],
    ...tags.length > 0 ? [`**Tags:** ${tags.map(inline).join(", ")}`] : [],
  ];
  const alternatives = subject.alternatives.map(({ option, reason }) => reason ? `${option}: ${reason}` : option);
  const blocks = [
    `# ${inline(title)}`,
    bulletList(facts),
    ...section("## Decision", escapeText(subject.decision)),
    ...section("## Context", escapeText(subject.context ?? "")),
    ...section("## Rationale", escapeText(subject.rationale ?? "")),
    ...section("## Alternatives", bulletList(alternatives.map(escapeText))),
    ...section("## Consequences", bulletList(subject.consequences.map(escapeText))),
    ...evidence.flatMap(evidenceBlocks),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function inline(text: string): string {
  return escapeText(oneLine(text));
}

function evidenceBlocks(evidence: JsonObject): string[] {
  const sources = listOf(evidence.sources).map((source) => isObject(source) ? source : { title: source });
  const findings = listOf(evidence.findings).map((finding) => isObject(finding) ? finding : { text: finding });
  const confidence = textOf(evidence.confidence);
  return [
    "## Evidence",
    escapeText(textOf(evidence.summary) ?? "") + (confidence ? `\n\nConfidence: ${inline(confidence)}.` : ""),
    ...section("### Findings", bulletList(findings.map((finding) => findingText(finding, sources)))),
    ...section("### Sources", bulletList(sources.map(sourceText))),
    ...section("### Limitations", bulletList(textsOf(evidence.limitations).map(escapeText))),
  ];
}

function findingText(finding: JsonObject, sources: JsonObject[]): string {
  const cited = textsOf(finding.source_refs)
    .map((id) => textOf(sources.find((source) => source.source_id === id)?.title) ?? id);
  const notes = [textOf(finding.confidence)?.concat(" confidence"), cited.length > 0 && `from ${cited.join(", ")}`];
  const note = notes.filter(Boolean).join("; ");
  return escapeText(textOf(finding.text) ?? "") + (note && ` (${inline(note)})`);
}

function sourceText(source: JsonObject): string {
  const place = textOf(source.path) ?? textOf(source.uri);
  const title = textOf(source.title);
  const name = [title && !place?.endsWith(title) && inline(title), place && codeSpan(place)].filter(Boolean).join(", ");
  const lines = textOf(source.lines)?.replace(/^/, ", at line ") ?? "";
  const status = inline(textOf(source.verification_status) ?? "unverified");
  const quotes = textsOf([source.excerpt, source.other_excerpts].flat()).map((text) => `\n> ${codeSpan(text)}`);
  return `${name}${inline(lines)} (${status})${quotes.join("\n>")}`;
}

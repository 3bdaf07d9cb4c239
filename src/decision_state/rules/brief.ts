import { type JsonObject, oneLine } from "../../shared/values.ts";
import type { Entry } from "../model/entry.ts";
import type { DecisionFields } from "../model/decision_fields.ts";
import {
  type EvidenceFields,
  evidenceFields,
  type StoredFinding,
  type StoredSource,
} from "../model/evidence_fields.ts";
import { bulletList, escapeText, inlineCode, section } from "./markdown.ts";

export interface BriefSubject extends DecisionFields {
  id: string;
  title: string;
  status: string;
  time: string;
  replaced: readonly Entry[];
  /** The content of each evidence record that the decision rests on. */
  evidence: readonly JsonObject[];
}

const REVISED_NOTE =
  "> This decision has since been revised. `decision-state search-state --id ID` shows it as it stands.\n\n";

export function briefFile(decisionId: string): string {
  return `briefs/${decisionId}.md`;
}

/** Every revision adds the same words, since two branches that each rewrote the brief would conflict in git. */
export function markedRevised(brief: string, decisionId: string): string {
  const note = REVISED_NOTE.replace("ID", () => decisionId);
  return brief.includes(note.trim()) ? brief : note + brief;
}

/** A decision and its evidence as one page for people. */
export function renderBrief(subject: BriefSubject): string {
  const { id, title, status, time, replaced, evidence, files, tags, applies_when } = subject;
  const facts = [
    `**Status:** ${status}, ${time.slice(0, 10)}`,
    `**Record:** [${id}](../decisions/${id}.json)`,
    ...replaced.map((entry) => `**Supersedes:** ${inline(entry.title)} (${inlineCode(entry.id)})`),
    ...files.length > 0 ? [`**Governs:** ${files.map(inlineCode).join(", ")}`] : [],
    ...applies_when.length > 0 ? [`**Applies when:** ${applies_when.map(inline).join("; ")}`] : [],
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
    ...evidence.map(evidenceFields).flatMap(evidenceBlocks),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function inline(text: string): string {
  return escapeText(oneLine(text));
}

function evidenceBlocks({ summary = "", confidence, findings, sources, limitations }: EvidenceFields): string[] {
  return [
    "## Evidence",
    escapeText(summary) + (confidence ? `\n\nConfidence: ${inline(confidence)}.` : ""),
    ...section("### Findings", bulletList(findings.map((finding) => findingText(finding, sources)))),
    ...section("### Sources", bulletList(sources.map(sourceText))),
    ...section("### Limitations", bulletList(limitations.map(escapeText))),
  ];
}

function findingText({ text, sourceIds, confidence }: StoredFinding, sources: StoredSource[]): string {
  const cited = sourceIds.map((id) => sources.find((source) => source.id === id)?.title ?? id);
  const notes = [confidence && `${confidence} confidence`, cited.length > 0 && `from ${cited.join(", ")}`];
  const note = notes.filter(Boolean).join("; ");
  return escapeText(text) + (note && ` (${inline(note)})`);
}

function sourceText({ title, place, lines, excerpts, verification }: StoredSource): string {
  const name = [title && !place?.endsWith(title) && inline(title), place && inlineCode(place)].filter(Boolean).join(
    ", ",
  );
  const quotes = excerpts.map((text) => `\n> ${inlineCode(text)}`);
  return `${name}${lines ? inline(`, at line ${lines}`) : ""} (${inline(verification)})${quotes.join("\n>")}`;
}

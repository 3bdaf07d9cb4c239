import { isObject, type JsonObject, objectsIn } from "../../shared/values.ts";
import { listOf, textOf, textsOf } from "./stored_values.ts";

/** What was recorded about a file or folder of the project, to tell later whether it has changed or moved. */
export interface FileSnapshot {
  path: string;
  /** A folder has none. */
  sha256?: string;
  excerpts?: string[];
}

/** The snapshots that replace those of one piece of evidence, for the decision that was reconfirmed. */
export interface ConfirmedEvidence {
  evidence_id: string;
  sources: FileSnapshot[];
}

/** The sources of a piece of evidence that were found in the project when it was recorded. */
export function sourceSnapshots(sources: unknown): FileSnapshot[] {
  const found = listOf(sources).filter(isObject).filter((source) =>
    source.sha256 || source.source_type === "directory"
  );
  return snapshotsIn(found.map((source) => ({ ...source, excerpts: [source.excerpt, source.other_excerpts].flat() })));
}

export function snapshotsIn(list: unknown): FileSnapshot[] {
  return objectsIn(list).flatMap((item) => {
    const [path, sha256, excerpts] = [textOf(item.path), textOf(item.sha256), textsOf(item.excerpts)];
    return path ? { path, ...sha256 && { sha256 }, ...excerpts.length > 0 && { excerpts } } : [];
  });
}

export function confirmedEvidenceIn(decision: JsonObject): ConfirmedEvidence[] {
  return objectsIn(decision.confirmed_evidence)
    .map((item) => ({ evidence_id: textOf(item.evidence_id) ?? "", sources: snapshotsIn(item.sources) }));
}

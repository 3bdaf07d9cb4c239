import { join } from "node:path";
import { listFolder } from "../../shared/storage/files.ts";
import { bestOf } from "../text_index/best_of.ts";
import { newestFirst, type RecordType } from "../model/entry.ts";
import { activeSession, currentCheckout } from "../store/sessions.ts";
import type { View } from "../store/view.ts";
import { type RecordSummary, summarizeAll } from "./summary.ts";

export type Counts = Record<"decisions" | "evidence" | "reflections" | "sessions" | "briefs" | "updates", number>;

export type Session = {
  id: string;
  branch: string | null;
  started_at: string | null;
  updated_at: string | null;
  /** Oldest first. */
  records: { id: string; type: RecordType; title: string }[];
};

export function countRecords({ catalog, location }: View): Counts {
  const count = (type: RecordType): number => catalog.ofType(type).length;
  return {
    decisions: count("decision"),
    evidence: count("evidence"),
    reflections: count("reflection"),
    sessions: count("session"),
    briefs: listFolder(join(location.folder, "briefs")).filter(({ name }) => name.endsWith(".md")).length,
    updates: count("update"),
  };
}

export function recentDecisions(view: View, count: number): Promise<RecordSummary[]> {
  return summarizeAll(view, bestOf(view.catalog.ofType("decision"), count, newestFirst));
}

export function currentSession({ catalog, location }: View): Session | null {
  const session = activeSession(catalog, currentCheckout(location), Date.now());
  if (!session) return null;
  const members = catalog.referrers(session.id).toSorted(newestFirst).reverse();
  return {
    id: session.id,
    branch: session.branch ?? null,
    started_at: session.date ?? null,
    updated_at: members.at(-1)?.date ?? session.date ?? null,
    records: members.map(({ id, type, title }) => ({ id, type, title })),
  };
}

// Records are written once, so how a decision stands today is derived from the records that came after it.
import { compareText } from "../../shared/values.ts";
import type { Catalog } from "./catalog.ts";
import { type Entry, newestFirst, type Status } from "../model/entry.ts";

const LIVE: readonly Status[] = ["accepted", "proposed", "unknown"];
/** Only a decision that is or once was in effect can supersede another. */
const TOOK_EFFECT: readonly Status[] = ["accepted", "deprecated", "superseded"];

export function tookEffect(status: Status | undefined): boolean {
  return status !== undefined && TOOK_EFFECT.includes(status);
}

export function successorIds(catalog: Catalog, { id, supersededBy = [] }: Entry): string[] {
  const later = catalog.referrers(id).filter((other) => other.supersedes?.includes(id) && tookEffect(other.status));
  return [...new Set([...supersededBy, ...later.map((other) => other.id)])].filter((other) => other !== id)
    .sort(compareText);
}

export function predecessors(catalog: Catalog, entry: Entry): Entry[] {
  const named = (entry.supersedes ?? []).flatMap((id) => catalog.find(id) ?? []);
  return [...new Set([...named, ...catalog.referrers(entry.id)])]
    .filter((other) => successorIds(catalog, other).includes(entry.id));
}

export function successors(catalog: Catalog, entry: Entry): Entry[] {
  return successorIds(catalog, entry).flatMap((id) => catalog.find(id) ?? []);
}

/** A decision's status today. Other records have none. */
export function statusOf(catalog: Catalog, entry: Entry): Status | undefined {
  if (!entry.status) return undefined;
  if (successorIds(catalog, entry).length > 0) return "superseded";
  return LIVE.includes(entry.status) && unreadableReferrer(catalog, entry) ? "unknown" : entry.status;
}

/** Why a decision cannot be taken as it reads, if there is a reason. */
export function uncertaintyOf(catalog: Catalog, entry: Entry): string | undefined {
  if (entry.unreadable) return `Its file, ${entry.file}, is conflicted or unreadable. Repair it.`;
  const other = unreadableReferrer(catalog, entry);
  if (other) {
    const verb = other.type === "revision" ? "revise" : "supersede";
    return `${other.file} may ${verb} it, but is conflicted or unreadable. Repair that file.`;
  }
  return entry.conflictingFields &&
    `Two branches revised its ${entry.conflictingFields.join(" and ")} differently, and the later is shown. ` +
      "Settle it with revise_decision.";
}

function unreadableReferrer(catalog: Catalog, { id }: Entry): Entry | undefined {
  return catalog.referrers(id).find(({ unreadable }) => unreadable);
}

export function isLive(catalog: Catalog, entry: Entry): boolean {
  const status = statusOf(catalog, entry);
  return status !== undefined && LIVE.includes(status);
}

/** All that `step` leads to from `entry`, nearest first. Hand edits can make a cycle, which is walked once. */
export function reachable(entry: Entry, step: (entry: Entry) => Entry[]): Entry[] {
  const seen = new Set([entry]);
  for (const current of seen) for (const next of step(current)) seen.add(next);
  return [...seen].slice(1);
}

/** The accepted decisions that now stand in a superseded one's place, or the record itself if there are none. */
export function currentVersions(catalog: Catalog, entry: Entry): Entry[] {
  const accepted = reachable(entry, (current) => successors(catalog, current))
    .filter((later) => statusOf(catalog, later) === "accepted");
  return accepted.length > 0 ? accepted : [entry];
}

/** The accepted decisions that each claim to replace this one, as after a merge. None unless there are several. */
export function rivalSuccessors(catalog: Catalog, entry: Entry): Entry[] {
  const current = successorIds(catalog, entry).length > 1 ? currentVersions(catalog, entry) : [];
  return current.length > 1 ? current : [];
}

export function revisionsOf(catalog: Catalog, id: string): Entry[] {
  return catalog.referrers(id).filter((other) => other.type === "revision" && other.decisionId === id);
}

/** The decisions that rest on a piece of evidence. */
export function decisionsUsing(catalog: Catalog, { id, decisionId }: Entry): Entry[] {
  const named = decisionId ? catalog.find(decisionId) ?? [] : [];
  const users = catalog.referrers(id).filter(({ evidenceIds }) => evidenceIds?.includes(id));
  return [...new Set([named, users].flat())].filter(({ type }) => type === "decision");
}

/** Newest first. */
export function reflectionsOn(catalog: Catalog, { id }: Entry): Entry[] {
  return catalog.referrers(id).filter((other) => other.type === "reflection" && other.decisionId === id)
    .sort(newestFirst);
}

/** The evidence that a decision rests on. */
export function evidenceOf(catalog: Catalog, { id, evidenceIds = [] }: Entry): Entry[] {
  const pointingHere = catalog.referrers(id).filter(({ decisionId }) => decisionId === id);
  return [...new Set([...evidenceIds.flatMap((other) => catalog.find(other) ?? []), ...pointingHere])]
    .filter(({ type }) => type === "evidence");
}

// Whether the files that a record rests on still say what they did.
import { decodeText, withLineFeeds } from "../../shared/storage/text_file.ts";
import type { JsonObject } from "../../shared/values.ts";
import type { Entry } from "../model/entry.ts";
import type { FileSnapshot } from "../model/snapshots.ts";
import { textsOf } from "../model/stored_values.ts";
import { decisionsUsing, evidenceOf, isLive } from "../rules/links.ts";
import { importedText } from "../rules/record_text.ts";
import type { View } from "../store/view.ts";

export const STALE_REASONS = ["missing", "changed", "moved"] as const;

/** Only the file that a decision was imported from is stale for having `moved`. Evidence follows its file. */
export type StaleSource = { path: string; reason: typeof STALE_REASONS[number]; moved_to?: string };

export type Move = { from: string; to: string };

const FRONT_MATTER = /^\s*(---|\+\+\+) *\n[^]*?\n\1 *\n/;

/** The snapshots of one piece of evidence that count for a decision: its own, unless the decision was reconfirmed. */
export function snapshotsFor({ confirmedEvidence }: Entry, evidence: Entry): FileSnapshot[] {
  return confirmedEvidence?.find(({ evidence_id }) => evidence_id === evidence.id)?.sources ?? evidence.snapshots ?? [];
}

/** The stale and the moved sources of some evidence, or of all under a decision. Only live decisions count. */
export async function checkEvidence(view: View, entry: Entry): Promise<{ stale: StaleSource[]; moved: Move[] }> {
  const stale = new Map<string, StaleSource>();
  const moved = new Map<string, Move>();
  for (const snapshot of snapshotsInUse(view, entry)) {
    const { path } = snapshot;
    const status = await view.files.statusOf(snapshot);
    if (status.is === "moved") moved.set(path, { from: path, to: status.to });
    else if (status.is !== "unchanged") stale.set(path, { path, reason: status.is });
  }
  return { stale: [...stale.values()], moved: [...moved.values()] };
}

function snapshotsInUse({ catalog }: View, entry: Entry): FileSnapshot[] {
  if (entry.type === "decision") {
    return isLive(catalog, entry)
      ? evidenceOf(catalog, entry).flatMap((evidence) => snapshotsFor(entry, evidence))
      : [];
  }
  if (entry.type !== "evidence") return [];
  const users = decisionsUsing(catalog, entry);
  if (users.length === 0) return entry.snapshots ?? [];
  return users.filter((user) => isLive(catalog, user)).flatMap((user) => snapshotsFor(user, entry));
}

/** How the file that a decision was imported from differs from it, if it does. */
export async function checkImport(view: View, entry: Entry): Promise<StaleSource | undefined> {
  const { sourcePath: path, sourceHash: sha256 } = entry;
  if (path === undefined) return undefined;
  const file = await view.files.read(path);
  if (file.kind === "file") {
    const isSame = sha256 ? file.sha256 === sha256 : hasSameLines(decodeText(file.bytes), view.contentOf(entry));
    return isSame ? undefined : { path, reason: "changed" };
  }
  if (file.kind !== "missing" || entry.sourceDeleted || !isLive(view.catalog, entry)) return undefined;
  const status = await view.files.statusOf({ path, sha256 });
  return status.is === "moved" ? { path, reason: "moved", moved_to: status.to } : { path, reason: "missing" };
}

/** Release 0.1.0 stored no hash, but did store the status and every line except front matter, comments and title. */
function hasSameLines(fileText: string, record: JsonObject): boolean {
  const stored = importedText(record);
  if (stored === undefined) return true;
  const linesOf = (text: string): string[] =>
    text.replace(/<!--[^]*?-->/g, "").split("\n").map((line) => line.replace(/\s+/g, " ").trim())
      .filter((line) => /[\p{L}\p{N}]/u.test(line));
  const text = withLineFeeds(fileText);
  const frontMatter = FRONT_MATTER.exec(text)?.[0] ?? "";
  const [now, then] = [new Set(linesOf(text.slice(frontMatter.length))), new Set(linesOf(stored))];
  const status = /^status *[:=][ "']*(\w+)/im.exec(frontMatter)?.[1] ?? "";
  return [...then].every((line) => now.has(line) || line.includes("[REDACTED:")) && now.size <= then.size + 1 &&
    textsOf([record.status_text, record.status]).join().includes(status);
}

import { asObject, type JsonObject, sameValue } from "../../shared/values.ts";
import { decisionFields } from "../model/decision_fields.ts";
import { statusOf, successorIds, tookEffect } from "../rules/links.ts";
import type { Entry } from "../model/entry.ts";
import { textOf } from "../model/stored_values.ts";
import { importedText } from "../rules/record_text.ts";
import type { View } from "../store/view.ts";
import { extraEntries } from "./front_matter.ts";
import { parseMadr, type PortableDecision, renderMadr } from "./madr.ts";
import { statusIn } from "./status.ts";

/** Up to 8,000 UTF-16 units, never ending inside a surrogate pair. */
const TEXT_PIECE = /[^]{1,7999}[\udc00-\udfff]?/g;

/** A stored decision as it stands today, ready to leave the store. */
export function portableDecision({ catalog, contentOf }: View, entry: Entry): PortableDecision {
  const content = contentOf(entry);
  const status = statusOf(catalog, entry) ?? "unknown";
  // Read back as superseded, a proposal would seem to have been in effect once.
  const neverTookEffect = status === "superseded" && !tookEffect(entry.status);
  return {
    id: entry.id,
    title: entry.title,
    status,
    date: entry.date,
    fields: decisionFields(content),
    supersedes: neverTookEffect ? [] : entry.supersedes ?? [],
    supersededBy: successorIds(catalog, entry),
    text: importedText(content),
    statusText: textOf(content.status_text),
    frontMatter: extraEntries(asObject(content.front_matter)),
  };
}

/** Whether an exported file still says what the store does. Superseding since the export is no difference. */
export async function matchesStored(view: View, entry: Entry, exported: PortableDecision): Promise<boolean> {
  const stored = parseMadr(await renderMadr(portableDecision(view, entry), []));
  const status = statusIn(exported.status);
  return (["title", "fields", "frontMatter"] as const).every((key) => sameValue(stored?.[key], exported[key])) &&
    (status === entry.status || status === statusOf(view.catalog, entry));
}

/** Replies show `text`. The pieces in `more_text` are only searched. */
export function textFields(text: string | undefined): JsonObject {
  const [first, ...rest] = text?.match(TEXT_PIECE) ?? [];
  return { text: first, more_text: rest.length > 0 ? rest : undefined };
}

import { ToolError } from "../../shared/errors.ts";
import type { Warning } from "../../shared/tools/envelope.ts";
import { type JsonObject, quote } from "../../shared/values.ts";
import type { SourceFiles } from "./source_files.ts";
import type { Catalog } from "../rules/catalog.ts";
import type { Entry, RecordType } from "../model/entry.ts";
import { nearIds } from "../rules/ids.ts";
import type { StoreLocation } from "./location.ts";
import type { Problem } from "./record_files.ts";

/** The store as one call sees it. */
export interface View {
  location: StoreLocation;
  catalog: Catalog;
  /** Record files that could not be loaded. */
  problems: readonly Problem[];
  sourceFiles: SourceFiles;
  /** What this call has to tell its caller. */
  warnings: Warning[];
  /** A record's whole content; empty if its file has gone or broken this very moment. Do not change it. */
  contentOf(entry: Entry): JsonObject;
}

/** @throws {ToolError} `UNKNOWN_ID` with near matches, or the fault of the file that should hold the record. */
export function requireRecord({ catalog, problems }: View, id: string, type?: RecordType): Entry {
  const entry = catalog.find(id);
  if (entry && (!type || entry.type === type)) return entry;
  const broken = problems.find(({ path }) => path.endsWith(`/${id}.json`));
  if (broken) throw new ToolError("state_conflict", broken.code, broken.message, { id, path: broken.path });

  const suggestions = nearIds(id, type ? catalog.ofType(type) : catalog.all());
  const problem = entry
    ? `${quote(id)} is of type ${entry.type}, and the id of one of type ${type} is needed here.`
    : `No ${type ?? "record"} has the id ${quote(id)}.`;
  const advice = suggestions.length > 0
    ? `Did you mean ${suggestions.join(" or ")}?`
    : `Find the id with ${type === "update" ? "get_session, or in the updates folder" : "search_state"}.`;
  throw new ToolError("validation", "UNKNOWN_ID", `${problem} ${advice}`, { id: id.slice(0, 200), suggestions });
}

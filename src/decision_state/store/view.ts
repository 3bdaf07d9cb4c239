import { ToolError } from "../../shared/errors.ts";
import type { Warning } from "../../shared/tools/envelope.ts";
import { type JsonObject, quote } from "../../shared/values.ts";
import type { ProjectFiles } from "./project_files.ts";
import type { Catalog } from "../rules/catalog.ts";
import type { Entry, RecordType } from "../model/entry.ts";
import { nearIds } from "../rules/ids.ts";
import type { StoreLocation } from "./location.ts";
import { tryReadState } from "./state_file.ts";
import type { Problem } from "./record_files.ts";

/** The store as one call sees it. */
export interface View {
  location: StoreLocation;
  catalog: Catalog;
  /** Record files that could not be loaded. */
  problems: readonly Problem[];
  files: ProjectFiles;
  /** What this call has to tell its caller. */
  warnings: Warning[];
  /** A record's whole content, with any revisions applied. Empty if its file has gone or broken this very moment. */
  contentOf(entry: Entry): JsonObject;
}

/** Files that are broken, conflicted or of a newer format. */
export function brokenFiles({ location, problems }: View): Problem[] {
  return [tryReadState(location).problem ?? [], problems].flat();
}

export function warnOnce({ warnings }: View, warning: Warning): void {
  if (!warnings.some(({ message }) => message === warning.message)) warnings.push(warning);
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

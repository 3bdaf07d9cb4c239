// What is known about a workspace between processes. If the file is lost, the workspace is filled afresh.
import { join } from "node:path";
import * as z from "zod";
import { killIdentified } from "../../shared/process/process_identity.ts";
import { discard } from "../../shared/storage/atomic_write.ts";
import { leadsInside } from "../../shared/storage/paths.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { tryParseJson } from "../../shared/values.ts";
import { replaceFile } from "./files.ts";

const recordSchema = z.object({
  root: z.string(),
  /** Absent while the files are being replaced. */
  head: z.string().optional(),
  /** A hash of all that the dependencies were installed from. Absent until they are whole. */
  installedFrom: z.string().optional(),
  dependencies: z.array(z.string()).default([]),
  /** Whether the set-up command builds from the project's code, so that its result holds for one commit only. */
  setupBuilds: z.boolean().default(false),
  /** The size and time of each file that the set-up command wrote and git does not ignore. */
  setupWrote: z.record(z.string(), z.string()).default({}),
  copies: z.array(z.string()).default([]),
  /** The latest command or agent. */
  process: z.object({ pid: z.number(), started: z.number() }).optional(),
});

export type WorkspaceRecord = z.infer<typeof recordSchema>;

/** Well above the default time limits of commands and agents. */
const LONGEST_COMMAND_MS = 6 * 60 * 60 * 1000;

export class RecordFile {
  readonly #path: string;
  #record: WorkspaceRecord;

  constructor(folder: string, root: string = "") {
    this.#path = join(folder, "workspace.json");
    const stored = recordSchema.safeParse(tryParseJson(readTextFile(this.#path) ?? ""));
    this.#record = stored.data ?? recordSchema.parse({ root });
  }

  get value(): Readonly<WorkspaceRecord> {
    return this.#record;
  }

  update(change: Partial<WorkspaceRecord>): void {
    const record = { ...this.#record, ...change };
    if (JSON.stringify(record) === JSON.stringify(this.#record)) return;
    replaceFile(this.#path, JSON.stringify(record));
    this.#record = record;
  }

  /** Ends what a killed server left running there, and deletes the copies of the user's ignored files. */
  release(): void {
    const { root, process, copies } = this.#record;
    if (process) killIdentified(process, LONGEST_COMMAND_MS);
    for (const path of copies.filter((path) => leadsInside(root, path))) discard(join(root, path), { recursive: true });
    this.update({ process: undefined });
  }
}

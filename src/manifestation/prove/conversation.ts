// Proves what an agent changed in one conversation, for the Stop hook.
import { join } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { isShuttingDown } from "../../shared/process/shutdown.ts";
import { discard, writeAtomically } from "../../shared/storage/atomic_write.ts";
import { listFolder, statIfPresent } from "../../shared/storage/files.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { formatJson, readJsonFile } from "../../shared/storage/json_file.ts";
import { findRepositoryRoot } from "../../shared/storage/repository.ts";
import { classifyChange, type FileKind } from "../proof/mod.ts";
import { homeFolder, type Variables } from "../settings.ts";
import { cachedStore, openRepository } from "../workspace/mod.ts";
import { formatText } from "./format.ts";
import { OptIn } from "./opt_in.ts";
import { EXIT_CODES } from "./outcome.ts";
import { proveRange } from "./prove.ts";

export interface ConversationEvent {
  sessionId: string;
  cwd: string;
  /** Whether the agent is about to finish. Any other event only records the tree, if that has not been done. */
  isStop: boolean;
  signal: AbortSignal;
}

export interface ConversationVerdict {
  text: string;
  /** Whether the agent should go back to work. An inconclusive verdict is not its fault. */
  isBad: boolean;
}

const FORMAT = 1;

/** As long as the store keeps the snapshots that a record names. */
const RECORD_LIFETIME_MS = 14 * 24 * 3600 * 1000;

/** Gives a verdict only where the user opted in, at a stop, for a tree with changed source that was not yet proved. */
export async function followConversation(
  { sessionId, cwd, isStop, signal }: ConversationEvent,
  env: Variables,
): Promise<ConversationVerdict | undefined> {
  const root = findRepositoryRoot(cwd);
  const options = root && await (await OptIn.of(root, env)).read();
  if (!options) return undefined;
  const repository = await openRepository(root, env);
  const store = await cachedStore(repository);
  const folder = join(homeFolder(env), "stop-hook", "conversations");
  const file = join(folder, `${(await sha256(`${repository.root}\0${sessionId}`)).slice(0, 24)}.json`);
  const save = (base: string, tree: string): boolean =>
    writeAtomically(file, formatJson({ format: FORMAT, base, proved_tree: tree }));

  const { base, proved_tree } = readRecord(file);
  if (typeof base !== "string" || !await store.has(base)) {
    removeOldRecords(folder);
    const { commit, tree } = await store.snapshot();
    save(commit, tree);
    return undefined;
  }
  if (!isStop) return undefined;
  const { commit: head, tree } = await store.snapshot();
  if (tree === proved_tree) return undefined;
  try {
    const kindsSince = async (start: string): Promise<FileKind[]> =>
      (await classifyChange({ store }, start, head)).map(({ kind }) => kind);
    if (!(await kindsSince(base)).includes("source")) return undefined;
    // A note or a recorded decision in a later turn must not bring the last verdict back.
    const sinceProved = await kindsSince(typeof proved_tree === "string" ? proved_tree : base);
    if (sinceProved.every((kind) => kind === "prose" || kind === "tooling")) return undefined;
    const observer = { signal, progress: () => {}, warn: () => {} };
    const outcome = await proveRange(store, { base, head }, options, observer);
    return { text: formatText({ ...outcome, base: "start", head: null }), isBad: EXIT_CODES[outcome.verdict] === 1 };
  } finally {
    // Also after an error or a time-out, which would otherwise be waited for at every stop. Not after an interrupt.
    if (!isShuttingDown()) save(base, tree);
  }
}

/** A record that cannot be read is replaced, as if the conversation began now. */
function readRecord(file: string): { base?: unknown; proved_tree?: unknown } {
  try {
    return readJsonFile(file, { newestFormat: FORMAT }) ?? {};
  } catch (error) {
    if (error instanceof ToolError && error.code === "FILE_BROKEN") return {};
    throw error;
  }
}

function removeOldRecords(folder: string): void {
  for (const { name } of listFolder(folder)) {
    const written = statIfPresent(join(folder, name))?.mtime?.getTime() ?? Infinity;
    if (Date.now() - written > RECORD_LIFETIME_MS) discard(join(folder, name));
  }
}

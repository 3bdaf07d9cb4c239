// What other executables may use. Import it lazily: it brings the search engine with it.
import { redact } from "../shared/storage/redact.ts";
import { asText } from "../shared/values.ts";
import { type CheckReport, checkStore } from "./check.ts";
import { brokenFiles } from "./store/view.ts";
import { type Concerns, findConcerns } from "./reads/concerns.ts";
import { countRecords, type Counts, recentDecisions } from "./reads/overview.ts";
import {
  type DecisionRequest,
  recordDecision,
  type Recorded,
  type RecordedDecision,
  type ReflectionRequest,
  reflectOutcome,
} from "./writes/record.ts";
import { type DecisionDetail, decisionDetail } from "./reads/decision_detail.ts";
import { type RecordDetail, recordDetail, type RecordSummary } from "./reads/summary.ts";
import type { TaskMatch } from "./search/matches.ts";
import { governingMatches, promptMatches } from "./search/recall.ts";
import { search, type SearchPage, type SearchRequest } from "./search/search.ts";
import { DEFAULT_MAX_CHARS, type TaskContext, taskContext, type TaskRequest } from "./search/task_context.ts";
import { tryReadState } from "./store/state_file.ts";
import type { Draft } from "./store/draft.ts";
import { listOf } from "./model/stored_values.ts";
import { locateStore } from "./store/location.ts";
import type { Problem } from "./store/record_files.ts";
import { Store } from "./store/store.ts";

export type { CheckReport, Counts, DecisionRequest, Problem, RecordDetail, Recorded, RecordedDecision, RecordSummary };
export type { ReflectionRequest, SearchPage, SearchRequest, TaskContext, TaskRequest };
export type { Concerns, DecisionDetail };
export { type DecisionStorePaths, locateDecisions } from "./locate.ts";
export { STATUSES as DECISION_STATUSES } from "./model/entry.ts";
export type { SearchResult } from "./search/search.ts";
export type { TaskMatch };

export interface DecisionOverview {
  /** Items that are not text are given as JSON. */
  constraints: string[];
  goals: string[];
  counts: Counts;
  /** The newest decisions, each with its latest `outcome` and its `stale` evidence. */
  recent: RecordSummary[];
  /** Files that are broken, conflicted or of a newer format. The rest of the store still shows. */
  broken: Problem[];
}

/**
 * A project's decisions. Reading writes nothing at all, a store that is absent reads as empty, and every call sees the
 * files as they are then. Failures are thrown as `ToolError`.
 */
export class Decisions {
  readonly #store: Store;

  /** `watch` keeps many calls over a long time fast. It holds the process open until `close`. */
  constructor(project: string, { watch = false }: { watch?: boolean } = {}) {
    this.#store = new Store(locateStore(project), { watch });
  }

  async overview({ recent = 10 }: { recent?: number } = {}): Promise<DecisionOverview> {
    const view = await this.#store.read();
    const { state } = tryReadState(view.location);
    return {
      constraints: listOf(state.constraints).map(asText),
      goals: listOf(state.goals).map(asText),
      counts: countRecords(view),
      recent: await recentDecisions(view, recent),
      broken: brokenFiles(view),
    };
  }

  async search(request: SearchRequest = {}): Promise<SearchPage> {
    return await search(await this.#store.read(), request);
  }

  /** One record with its links and its whole supersede chain. @throws {ToolError} `UNKNOWN_ID` */
  async record(id: string): Promise<RecordDetail> {
    return await recordDetail(await this.#store.read(), id);
  }

  /** One decision with its chain, evidence and outcomes, in a fixed shape. @throws {ToolError} `UNKNOWN_ID` */
  async decision(id: string): Promise<DecisionDetail> {
    return await decisionDetail(await this.#store.read(), id);
  }

  /** The live decisions that failed or rest on stale evidence: the newest `limit` of each kind. */
  async concerns({ limit = 20 }: { limit?: number } = {}): Promise<Concerns> {
    return await findConcerns(await this.#store.read(), limit);
  }

  /** Broken files, dangling links and stale evidence. It reads all the evidence, so `overview` is quicker. */
  async check(): Promise<CheckReport> {
    return await checkStore(await this.#store.read());
  }

  /** As the tool `get_task_context`, but a task may be of any length. */
  async taskContext(request: TaskRequest): Promise<TaskContext> {
    const view = await this.#store.read();
    return await taskContext(
      view,
      tryReadState(view.location).state,
      request,
      () => request.max_chars ?? DEFAULT_MAX_CHARS,
    );
  }

  /** The live decisions that govern any of `files`, the most exact first. */
  async *governing(files: readonly string[]): AsyncGenerator<TaskMatch> {
    if (files.length > 0) yield* governingMatches(await this.#store.read(), files);
  }

  /** The live decisions that a user's prompt is plainly about: at most three, and fewer than `taskContext` gives. */
  async *matching(prompt: string): AsyncGenerator<TaskMatch> {
    yield* promptMatches(await this.#store.read(), prompt);
  }

  /** Keeps what has been read in the cache, which git ignores, so that the next process starts sooner. */
  saveCache(): Promise<void> {
    return this.#store.saveCache();
  }

  /** As the tool `record_decision`, with its limits and redaction. It creates the store if there is none. */
  recordDecision(request: DecisionRequest): Promise<RecordedDecision> {
    return this.#write("record_decision", request, recordDecision);
  }

  /** As the tool `reflect_outcome`, with its limits and redaction. It creates the store if there is none. */
  reflectOutcome(request: ReflectionRequest): Promise<Recorded> {
    return this.#write("reflect_outcome", request, reflectOutcome);
  }

  close(): Promise<void> {
    return this.#store.close();
  }

  async #write<Request, Data>(
    name: string,
    request: Request,
    plan: (draft: Draft, request: Request) => Promise<Data>,
  ): Promise<Data> {
    (await import("./tools/mod.ts")).checkRequest(name, request);
    return await this.#store.write([], (draft) => plan(draft, redact(request)));
  }
}

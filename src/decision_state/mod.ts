// What other executables may use. Import it lazily: it brings the search engine with it.
import { redact } from "../shared/storage/redact.ts";
import { asText, type JsonObject } from "../shared/values.ts";
import { type CheckReport, checkStore, findUnimported } from "./check.ts";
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
import { unloggedEvents } from "./reads/timeline.ts";
import type { TaskMatch } from "./search/matches.ts";
import { governingMatches, promptMatches, type Skip } from "./search/recall.ts";
import { search, type SearchPage, type SearchRequest } from "./search/search.ts";
import { DEFAULT_MAX_CHARS, type TaskContext, taskContext, type TaskRequest } from "./search/task_context.ts";
import { tryReadState } from "./store/state_file.ts";
import type { Draft } from "./store/draft.ts";
import { listOf } from "./model/stored_values.ts";
import { locateStore, locateStoreFor } from "./store/location.ts";
import type { Problem } from "./store/record_files.ts";
import { Store } from "./store/store.ts";

export type { CheckReport, Counts, DecisionRequest, Problem, RecordDetail, Recorded, RecordedDecision, RecordSummary };
export type { ReflectionRequest, SearchPage, SearchRequest, TaskContext, TaskRequest };
export type { Concerns, DecisionDetail };
export type { RevisionSummary } from "./rules/revisions.ts";
export { type DecisionStorePaths, locateDecisions } from "./locate.ts";
export { STATUSES as DECISION_STATUSES } from "./model/entry.ts";
export type { SearchResult } from "./search/search.ts";
export type { TaskMatch };

/** What `Decisions.overview` gives. */
export interface DecisionOverview {
  /** Items that are not text are given as JSON. */
  constraints: string[];
  goals: string[];
  counts: Counts;
  /** The newest decisions, each with its latest `outcome` and its `stale` evidence. */
  recent: RecordSummary[];
  /** Files that are broken, conflicted or of a newer format. The rest of the store still shows. */
  broken: Problem[];
  /** Records in an imported folder that no decision came from. */
  unimported: string[];
}

/**
 * A project's decisions. Reading writes nothing at all, a store that is absent reads as empty, and every call sees the
 * files as they are then. Failures are thrown as `ToolError`.
 *
 * @example
 * ```ts
 * const decisions = new Decisions("/path/to/project");
 * const { id } = await decisions.recordDecision({ title: "Integer pence", decision: "No floats", files: ["pay/"] });
 * await decisions.reflectOutcome({ decision_id: id, outcome: "success", summary: "The totals add up" });
 * const { matches } = await decisions.taskContext({ task: "Round the invoice total", files: ["pay/invoice.ts"] });
 * await decisions.close();
 * ```
 */
export class Decisions {
  readonly #store: Store;

  /**
   * `watch` keeps many calls over a long time fast, and holds the process open until `close`. If one of `paths` lies in
   * another worktree of the project's repository, that worktree's decisions are opened.
   */
  constructor(project: string, { watch = false, paths = [] }: { watch?: boolean; paths?: readonly string[] } = {}) {
    this.#store = new Store(locateStoreFor(locateStore(project), paths), { watch });
  }

  /**
   * The constraints, the goals and the newest decisions.
   *
   * @example
   * ```ts
   * const { constraints, recent } = await decisions.overview({ recent: 5 });
   * ```
   */
  async overview({ recent = 10 }: { recent?: number } = {}): Promise<DecisionOverview> {
    const view = await this.#store.read();
    const { state } = tryReadState(view.location);
    return {
      constraints: listOf(state.constraints).map(asText),
      goals: listOf(state.goals).map(asText),
      counts: countRecords(view),
      recent: await recentDecisions(view, recent),
      broken: brokenFiles(view),
      unimported: await findUnimported(view),
    };
  }

  /**
   * As the tool `search_state`, but nothing is cut.
   *
   * @example
   * ```ts
   * const { results, total } = await decisions.search({ query: "tide cache", status: ["accepted"] });
   * ```
   */
  async search(request: SearchRequest = {}): Promise<SearchPage> {
    return await search(await this.#store.read(), request);
  }

  /** One record with its links and its whole supersede chain. @throws {ToolError} `UNKNOWN_ID` */
  async record(id: string): Promise<RecordDetail> {
    return await recordDetail(await this.#store.read(), id);
  }

  /**
   * One decision in a fixed shape, with its chain, evidence, outcomes and revisions, and all the text of an import.
   *
   * @example
   * ```ts
   * const { summary, revisions, text } = await decisions.decision(id);
   * if (summary.uncertain) console.warn(summary.uncertain);
   * ```
   * @throws {ToolError} `UNKNOWN_ID`
   */
  async decision(id: string): Promise<DecisionDetail> {
    return await decisionDetail(await this.#store.read(), id);
  }

  /**
   * The live decisions that are uncertain, failed or stale, and rival successors: the newest `limit` of each kind.
   *
   * @example
   * ```ts
   * for (const { title, stale } of (await decisions.concerns()).decisions) console.log(title, stale);
   * ```
   */
  async concerns({ limit = 20 }: { limit?: number } = {}): Promise<Concerns> {
    return await findConcerns(await this.#store.read(), limit);
  }

  /** What `decision-state check` reports. It reads every file that a live decision cites, so `overview` is quicker. */
  async check(): Promise<CheckReport> {
    return await checkStore(await this.#store.read());
  }

  /**
   * Events for the records that the local event log lacks, such as a teammate's, newest first.
   *
   * @example
   * ```ts
   * for (const { timestamp, type } of await decisions.unloggedEvents()) console.log(timestamp, type);
   * ```
   */
  async unloggedEvents(): Promise<Iterable<JsonObject>> {
    return unloggedEvents(await this.#store.read());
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

  /**
   * The live decisions that govern any of `files`, the most exact first, but for those whose id `skip` accepts.
   *
   * @example
   * ```ts
   * for await (const { title, failures } of decisions.governing(["pay/invoice.ts"])) console.log(title, failures);
   * ```
   */
  async *governing(files: readonly string[], skip?: Skip): AsyncGenerator<TaskMatch> {
    yield* governingMatches(await this.#store.read(), files, skip);
  }

  /** The live decisions that a user's prompt is plainly about: at most three, and fewer than `taskContext` gives. */
  async *matching(prompt: string, skip?: Skip): AsyncGenerator<TaskMatch> {
    yield* promptMatches(await this.#store.read(), prompt, skip);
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

  /** Stops watching. */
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

import * as z from "zod";
import { defineTool, READ_ONLY } from "../../shared/tools/define_tool.ts";
import { jsonObject, oneOrMany } from "../../shared/tools/fields.ts";
import { findUnimported } from "../check.ts";
import { recordDetail, type RecordSummary } from "../reads/summary.ts";
import { DEFAULT_LIMIT, resultFor, search } from "../search/search.ts";
import { DEFAULT_MAX_CHARS, taskContext } from "../search/task_context.ts";
import { findByIdOrHandle } from "../rules/handles.ts";
import { isLive } from "../rules/links.ts";
import { shrink, shrinkEach, sizeOf } from "../rules/shrink.ts";
import { tryReadState } from "../store/state_file.ts";
import { STATUSES } from "../model/entry.ts";
import type { Store } from "../store/store.ts";
import { requireRecord, type View } from "../store/view.ts";
import { recordSummary, searchResult, text, texts, truncated } from "./fields.ts";
import { Reply } from "./reply.ts";

const MAX_LINKS_LENGTH = 3_000;
const MAX_RESULT_LENGTH = 750;

export const getTaskContextTool = defineTool({
  name: "get_task_context",
  description: "Call before starting a task: constraints, goals, and the decisions that bear on it, " +
    "with past failures and stale evidence. Open any candidate that fits, by its handle, with search_state.",
  annotations: READ_ONLY,
  input: z.object({
    task: text.describe("The task, in a sentence"),
    files: oneOrMany(text).optional().describe("Files it will touch"),
    max_chars: z.int().min(100).default(DEFAULT_MAX_CHARS),
  }),
  output: z.object({
    state: z.object({ constraints: z.array(z.unknown()), goals: z.array(z.unknown()) }),
    matches: z.array(searchResult.extend({
      decision: z.string().optional(),
      replaces: z.array(z.string()).optional(),
      failures: z.array(z.string()).optional(),
      lessons: z.array(z.string()).optional(),
    })),
    omitted: z.int(),
    candidates: z.array(z.string()).optional(),
    more_candidates: z.int().optional(),
  }),
  run: async (request, store: Store, call) => {
    const reply = new Reply(call, request.max_chars / 3);
    const view = await reply.read(store.forPaths(request.files ?? []));
    await warnOfUnimported(view, reply);
    const { state } = tryReadState(view.location);
    return reply.send(await taskContext(view, state, request, () => reply.room(request.max_chars)));
  },
});

export const searchStateTool = defineTool({
  name: "search_state",
  description: "Search the records, best first; with no query, newest first. With id, get one whole record.",
  annotations: READ_ONLY,
  input: z.object({
    query: z.string().optional(),
    id: z.string().optional(),
    types: oneOrMany(z.enum(["decision", "evidence", "reflection", "session"])).optional(),
    tags: texts.describe("All must match"),
    status: z.enum(STATUSES).optional(),
    limit: z.int().min(0).default(DEFAULT_LIMIT),
    offset: z.int().min(0).optional(),
  }),
  output: z.object({
    results: z.array(searchResult),
    total: z.int(),
    record: jsonObject().optional(),
    links: z.record(z.string(), z.array(recordSummary)).optional(),
    path: z.string().optional(),
    truncated,
  }),
  run: async ({ id, status, ...request }, store: Store, call) => {
    const reply = new Reply(call);
    const view = await reply.read(await store.forRecord(id));
    if (!id?.trim()) {
      const { results, total } = await search(view, { ...request, status: status && [status] });
      const pages = Math.max(1, results.length / DEFAULT_LIMIT);
      return reply.send({ results: shrinkEach(results, pages * reply.room()), total });
    }
    const entry = findByIdOrHandle(view.catalog, id.trim()) ?? requireRecord(view, id.trim());
    if (isLive(view.catalog, entry) && !entry.appliesWhen) {
      reply.warn(
        "This decision has no applies_when, so a task in other words will miss it. Add 3-6 phrases with revise_decision.",
      );
    }
    const { record, links, path } = await recordDetail(view, entry.id);
    const results = [shrink(await resultFor(view, entry), MAX_RESULT_LENGTH)];
    const shownLinks = someLinks(links);
    if (sizeOf(shownLinks) < sizeOf(links)) reply.warn("Not all links fit. Find the others with a query.");
    return reply.sendCut(
      { results, total: 1, record, links: shownLinks, path },
      "record",
      `Read ${path} for all of it.`,
    );
  },
});

async function warnOfUnimported(view: View, reply: Reply): Promise<void> {
  const [first, ...rest] = await findUnimported(view);
  const others = rest.length > 0 ? ` and ${rest.length} more` : "";
  if (first) {
    reply.warn(`Not imported, so not searched: ${first}${others}. Run decision-state import-adr on the folder.`);
  }
}

/** Takes links from each kind in turn, so that a long list of one kind does not hide the others. */
function someLinks(links: Record<string, RecordSummary[]>): Record<string, RecordSummary[]> {
  if (sizeOf(links) <= MAX_LINKS_LENGTH) return links;
  const first = (count: number): Record<string, RecordSummary[]> =>
    Object.fromEntries(
      Object.entries(links).map(([kind, all]) => [kind, all.slice(0, count).map((link) => shrink(link, 400))]),
    );
  let count = Math.max(...Object.values(links).map((all) => all.length));
  while (count > 1 && sizeOf(first(count)) > MAX_LINKS_LENGTH) count--;
  return first(count);
}

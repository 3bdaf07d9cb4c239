// Looks for one order of concurrent calls that explains every reply.
import type { Envelope } from "../../../src/shared/tools/envelope.ts";
import { clip, type JsonObject } from "../../../src/shared/values.ts";

export interface Call {
  tool: string;
  args: JsonObject;
}

export interface Operation extends Call {
  /** The process that got it. One process's calls take effect in the order they were sent. */
  process: number;
  /** On a counter that ticks at every send, reply and exit. */
  sentAt: number;
  endedAt: number;
  /** Absent if the process died first. Such a call may or may not have taken effect. */
  reply?: Envelope;
}

/** Every state that can follow from `operation` taking its turn; none if that would contradict its reply. */
export type Step<State, Item> = (state: State, operation: Item) => State[];

const MAX_DEAD_ENDS = 200_000;

/** Gives `undefined` if there is such an order, and otherwise the calls at which the longest attempt was stuck. */
export function unexplained<State, Item extends Operation>(
  history: readonly Item[],
  initial: State,
  step: Step<State, Item>,
): Item[] | undefined {
  const lanes = [...Map.groupBy(history, ({ process }) => process).values()].map((calls) => ({ calls, done: 0 }));
  const deadEnds = new Map<string, Set<string>>();
  let deadEndCount = 0;
  let furthest: { depth: number; next: Item[] } = { depth: -1, next: [] };

  function search(state: State, depth: number): boolean {
    if (depth === history.length) return true;
    const place = lanes.map(({ done }) => done).join();
    if (deadEndCount > MAX_DEAD_ENDS || deadEnds.get(place)?.has(JSON.stringify(state))) return false;

    const heads = lanes.flatMap((lane) => lane.calls.slice(lane.done, lane.done + 1).map((call) => ({ lane, call })))
      .sort((left, right) => left.call.endedAt - right.call.endedAt);
    // No call can come before one that had ended when it was sent.
    const ready = heads.filter(({ call }) => call.sentAt < (heads[0]?.call.endedAt ?? 0));
    if (depth > furthest.depth) furthest = { depth, next: ready.map(({ call }) => call) };
    for (const { lane, call } of ready) {
      lane.done++;
      for (const next of step(state, call)) if (search(next, depth + 1)) return true;
      lane.done--;
    }
    deadEndCount++;
    deadEnds.set(place, (deadEnds.get(place) ?? new Set<string>()).add(JSON.stringify(state)));
    return false;
  }

  return search(initial, 0) ? undefined : furthest.next;
}

export function describe({ tool, args, reply }: Operation): string {
  const outcome = reply ? JSON.stringify(reply.success ? reply.data : reply.error) : "no reply";
  return `${tool} ${clip(JSON.stringify(args), 120)} gave ${clip(outcome, 200)}`;
}

export function orderFindings(stuck: readonly Operation[] | undefined): string[] {
  return stuck ? [`no order of the calls explains the replies and the files: ${stuck.map(describe).join("; ")}`] : [];
}

/** The data of a reply that reports success. */
export function dataOf({ reply }: Operation): JsonObject | undefined {
  return reply?.success ? reply.data : undefined;
}

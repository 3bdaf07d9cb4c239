// Requests to the dashboard's server, or to the snapshot inside a report.
import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../shared/values.ts";
import type { Query, Responses } from "../api_types.ts";

export interface DataSource {
  isLive: boolean;
  get<Name extends keyof Responses>(name: Name, query: Query): Promise<Responses[Name]>;
}

const MIN_PAUSE_MS = 700;
const MAX_PAUSE_MS = 2000;
/** A slow response is followed by a longer pause, so that an open page does not keep the server busy. */
const PAUSE_PER_WAIT = 4;
/** After this long the page says that it is not being updated, and goes on waiting. */
const LATE_MS = 2500;
const GIVE_UP_MS = 30_000;

const NO_RESPONSE = "The dashboard's server does not respond.";

/** The server is there, and says that it cannot read what was requested. */
class UnreadableError extends Error {}

export const liveSource: DataSource = {
  isLive: true,
  async get<Name extends keyof Responses>(name: Name, query: Query): Promise<Responses[Name]> {
    const parameters = new URLSearchParams(location.search);
    for (const [key, value] of Object.entries(query)) if (value) parameters.set(key, String(value));
    const response = await fetch(`/api/${name}?${parameters}`, { signal: AbortSignal.timeout(GIVE_UP_MS) })
      .catch(() => Promise.reject(new Error(NO_RESPONSE)));
    if (response.status === 500) throw new UnreadableError(await response.text());
    if (!response.ok) throw new Error(await response.text());
    return await response.json();
  },
};

export const SourceContext = createContext(liveSource);

/**
 * The latest response, kept up to date unless it is `fixed`. While a changed query is under way, the response to the
 * one before stays, so give a component a `key` where that would mislead. It goes as soon as the new one fails.
 * A response outlasts a lost connection, of which the whole page warns, but not a file that has become unreadable.
 */
export function useQuery<Name extends keyof Responses>(
  name: Name,
  query: Query = {},
  { fixed = false }: { fixed?: boolean } = {},
): { data?: Responses[Name]; failure?: string } {
  const source = useContext(SourceContext);
  const key = JSON.stringify([name, query]);
  const [state, setState] = useState<{ key?: string; data?: Responses[Name]; json?: string; failure?: string }>({});
  useEffect(() => {
    let isWanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    function fail(failure: string, { keepsData }: { keepsData: boolean }): void {
      if (isWanted) setState((old) => old.key === key && keepsData ? { ...old, failure } : { failure });
    }
    async function refresh(): Promise<void> {
      const start = performance.now();
      timer = setTimeout(() => fail(NO_RESPONSE, { keepsData: true }), LATE_MS);
      let isFinal = !source.isLive;
      try {
        const data = await source.get(name, query);
        const json = JSON.stringify(data);
        if (isWanted) {
          setState((old) => old.key === key && old.json === json && !old.failure ? old : { key, data, json });
        }
        isFinal ||= fixed && data !== null;
      } catch (error) {
        fail(messageOf(error), { keepsData: !(error instanceof UnreadableError) });
      }
      clearTimeout(timer);
      const pause = PAUSE_PER_WAIT * (performance.now() - start);
      if (!isFinal) refreshIn(Math.min(Math.max(MIN_PAUSE_MS, pause), MAX_PAUSE_MS));
    }
    function refreshIn(ms: number): void {
      if (isWanted) timer = setTimeout(() => document.hidden ? refreshIn(MIN_PAUSE_MS) : refresh(), ms);
    }
    refresh();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  return state;
}

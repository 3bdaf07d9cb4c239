// Where answers come from: the server for the dashboard, the document itself for a report.
import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Answerer, Answers, DecisionDetail, Question, Snapshot, Standing } from "../answers.ts";

interface Source {
  isLive: boolean;
  ask<Name extends keyof Answers>(name: Name, question: Question): Promise<Answers[Name]>;
}

const POLL_MS = 700;
/** However large the project, an open page keeps the server busy for at most about a fifth of the time. */
const REST_PER_WORK = 4;

export const liveSource: Source = {
  isLive: true,
  async ask<Name extends keyof Answers>(name: Name, question: Question): Promise<Answers[Name]> {
    const parameters = new URLSearchParams(location.search);
    for (const [key, value] of Object.entries(question)) if (value) parameters.set(key, String(value));
    const response = await fetch(`/api/${name}?${parameters}`);
    if (!response.ok) throw new Error(await response.text());
    return await response.json();
  },
};

export function snapshotSource(overview: Standing, { pipeline, decisions, projects, timeline }: Snapshot): Source {
  let texts: string[] | undefined;
  const answers: { [Name in keyof Answerer]: (question: Question) => Answers[Name] } = {
    overview: () => overview,
    pipeline: () => pipeline,
    decisions({ query = "", status, limit }: Question): Answers["decisions"] {
      const words = folded(query).split(/\s+/).filter(Boolean);
      const holdsAll = (at: number): boolean =>
        words.every((word) => (texts ??= decisions.map(searchedText))[at]?.includes(word));
      const found = decisions.filter(({ summary }, at) => (!status || summary.status === status) && holdsAll(at));
      const results = found.slice(0, limit).map(({ summary, decision }) => ({ ...summary, snippet: decision }));
      return { results, total: found.length };
    },
    decision: ({ id }) => decisions.find(({ summary }) => summary.id === id) ?? null,
    project: ({ id }) => projects.find((project) => project.id === id) ?? null,
    timeline({ source, limit = Infinity }: Question): Answers["timeline"] {
      const events = timeline.events.filter((event) => !source || event.source === source);
      return { ...timeline, events: events.slice(0, limit), hasOlder: events.length > limit };
    },
  };
  return { isLive: false, ask: (name, question) => Promise.resolve(answers[name](question)) };
}

function folded(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function searchedText(story: DecisionDetail): string {
  const { summary, decision, rationale, context, consequences, tags, files } = story;
  const alternatives = story.alternatives.flatMap(({ option, reason }) => [option, reason]);
  return folded(
    [summary.title, decision, rationale, context, alternatives, consequences, tags, files].flat().join(" "),
  );
}

export const SourceContext = createContext(liveSource);

/** The latest answer, kept up to date. While a new question is under way, the answer to the last one stands. */
export function useAnswer<Name extends keyof Answers>(
  name: Name,
  question: Question = {},
): { answer?: Answers[Name]; failure?: unknown } {
  const source = useContext(SourceContext);
  const [state, setState] = useState<{ answer?: Answers[Name]; text?: string; failure?: unknown }>({});
  useEffect(() => {
    let isWanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function refresh(): Promise<void> {
      const start = performance.now();
      try {
        const answer = await source.ask(name, question);
        const text = JSON.stringify(answer);
        if (isWanted) setState((old) => old.text === text && !old.failure ? old : { answer, text });
      } catch (failure) {
        if (isWanted) setState((old) => ({ ...old, failure }));
      }
      if (source.isLive) refreshIn(Math.max(POLL_MS, REST_PER_WORK * (performance.now() - start)));
    }
    function refreshIn(ms: number): void {
      if (isWanted) timer = setTimeout(() => document.hidden ? refreshIn(POLL_MS) : refresh(), ms);
    }
    refresh();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [name, JSON.stringify(question)]);
  return state;
}

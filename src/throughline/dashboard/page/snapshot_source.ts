// What a report has in place of a server.
import type { DecisionDetail, ProjectOverview, Query, Responses, Snapshot } from "../api_types.ts";
import type { DataSource } from "./query.ts";

export function snapshotSource(overview: ProjectOverview, snapshot: Snapshot): DataSource {
  const { pipeline, decisions, projects, diffs, timeline } = snapshot;
  const texts = decisions.map(searchedText);
  const endpoints: { [Name in keyof Responses]: (query: Query) => Responses[Name] } = {
    overview: () => overview,
    pipeline: () => pipeline,
    decisions({ search = "", status, limit }: Query): Responses["decisions"] {
      const words = folded(search).split(/\s+/).filter(Boolean);
      const found = decisions.filter(({ summary }, at) =>
        (!status || summary.status === status) && words.every((word) => texts[at]?.includes(word))
      );
      const inTitle = ({ summary }: DecisionDetail): number =>
        words.filter((word) => folded(summary.title).includes(word)).length;
      const results = found.sort((left, right) => inTitle(right) - inTitle(left)).slice(0, limit)
        .map(({ summary, decision }) => ({ ...summary, snippet: decision }));
      return { results, total: found.length };
    },
    decision: ({ id }) => decisions.find(({ summary }) => summary.id === id) ?? null,
    project: ({ id }) => projects.find((project) => project.id === id) ?? null,
    diff: ({ range = "" }) => diffs[range] ?? null,
    timeline({ source, until = "", limit = Infinity }: Query): Responses["timeline"] {
      const isShown = (name: string): boolean => !source || name === source;
      const last = Date.parse(until) || Infinity;
      const events = timeline.events.filter((event) => isShown(event.source) && Date.parse(event.timestamp) <= last);
      return {
        events: events.slice(0, limit),
        hasOlder: events.length > limit,
        problems: timeline.problems.filter((problem) => isShown(problem.source)),
        leftOut: timeline.leftOut.filter(isShown),
      };
    },
  };
  return { isLive: false, get: (name, query) => Promise.resolve(endpoints[name](query)) };
}

function folded(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function searchedText(detail: DecisionDetail): string {
  const { summary, text, decision, rationale, context, consequences, tags, files, applies_when } = detail;
  const alternatives = detail.alternatives.flatMap(({ option, reason }) => [option, reason]);
  const prose = [summary.title, text, detail.frontMatter, decision, rationale, context, alternatives, consequences];
  return folded([...prose, summary.source_path, tags, files, applies_when].flat().join(" "));
}

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted } from "../../../../shared/amounts.ts";
import type { ProjectOverview } from "../../api_types.ts";
import { day, label } from "../format.ts";
import { Icon } from "../parts/icon.tsx";
import { Empty, Heading, Problems, ShowMore, Unavailable } from "../parts/layout.tsx";
import { DecisionBadges } from "../parts/marks.tsx";
import { linkTo, navigate, type Route } from "../route.ts";
import { useQuery } from "../query.ts";
import { Decision } from "./decision.tsx";

const PAGE = 30;
const STATUSES = ["accepted", "proposed", "superseded", "rejected", "deprecated", "unknown"];

export function DecisionsView({ overview, route }: { overview: ProjectOverview; route: Route }): JSX.Element {
  const total = overview.decisions?.counts.decisions ?? 0;
  const hasContent = total > 0 || !!route.path[1];
  const problems = overview.problems.filter(({ source }) => source === "decision-state");
  return (
    <>
      <Heading title="Decisions">{total > 0 && "What was decided, why, and how it turned out."}</Heading>
      <Problems problems={problems} />
      {hasContent && <Browser route={route} branch={overview.branch} />}
      {!hasContent && problems.length === 0 && (
        <Empty icon="decisions" title="No decisions yet" command="throughline decision-state import-adr docs/adr">
          Ask your agent to record the next one, or import the decision records that you already have.
        </Empty>
      )}
    </>
  );
}

/** A wide screen shows the list beside one decision, and a narrow one either. */
function Browser({ route: { path, parameters }, branch }: { route: Route; branch?: string }): JSX.Element {
  const id = path[1] || undefined;
  const { search = "" } = parameters;
  const status = STATUSES.find((known) => known === parameters.status) ?? "";
  const limit = Number(parameters.limit) || PAGE;
  const { data, failure } = useQuery("decisions", { search, status, limit });
  const field = useRef<HTMLInputElement>(null);
  const shown = id ?? data?.results[0]?.id;

  useLayoutEffect(() => {
    function focusSearch(event: KeyboardEvent): void {
      if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target === field.current) return;
      event.preventDefault();
      field.current?.focus();
    }
    addEventListener("keydown", focusSearch);
    return () => removeEventListener("keydown", focusSearch);
  }, []);

  /** Every link keeps the search, the status and the length of the list. */
  function linkWithin(decision?: string): string {
    return linkTo(decision ? ["decisions", decision] : ["decisions"], parameters);
  }

  function onSearch(typed: string): void {
    // The back button undoes a whole search, not each letter of it.
    navigate(linkTo(["decisions"], { search: typed, status }), { replace: !id && search !== "" });
  }

  return (
    <div class={id ? "browser reading" : "browser"}>
      <div class="card finder">
        <div class="search" role="search">
          <Icon name="search" />
          <input
            ref={field}
            type="search"
            aria-label="Search decisions"
            aria-keyshortcuts="/"
            placeholder="Search decisions"
            value={search}
            onInput={(event) => onSearch(event.currentTarget.value)}
          />
          <kbd aria-hidden="true">/</kbd>
        </div>
        <div class="filters">
          <span role="status">{data && counted(data.total, search ? "result" : "decision")}</span>
          <select
            aria-label="Status"
            value={status}
            onChange={(event) => navigate(linkTo(["decisions"], { search, status: event.currentTarget.value }))}
          >
            <option value="">Any status</option>
            {STATUSES.map((status) => <option key={status} value={status}>{label(status)}</option>)}
          </select>
        </div>
        <div class="results">
          {!data && <Unavailable what="The list" failure={failure} />}
          {data?.total === 0 && <p class="none">No decision matches. Try other words, or another status.</p>}
          <ul class="rows">
            {data?.results.map((result) => (
              <li key={result.id}>
                <a class="result" href={linkWithin(result.id)} aria-current={result.id === shown}>
                  <span class="row-title">{result.title}</span>
                  <span class="detail">{withoutMarks(result.snippet)}</span>
                  <span class="badges">
                    {result.date && <span class="detail">{day(result.date)}</span>}
                    <DecisionBadges decision={result} />
                  </span>
                </a>
              </li>
            ))}
          </ul>
          {data && data.total > data.results.length && (
            <ShowMore onClick={() => navigate(linkTo(path, { search, status, limit: limit * 2 }), { replace: true })}>
              Show more
            </ShowMore>
          )}
        </div>
      </div>
      {shown !== undefined && (
        <Decision key={shown} id={shown} isChosen={id !== undefined} branch={branch} linkWithin={linkWithin} />
      )}
    </div>
  );
}

/** A snippet is cut from the middle of Markdown, so it cannot be parsed. */
function withoutMarks(snippet: string): string {
  return snippet.replace(/\*\*|`|(?<!\S)#+ /g, "");
}

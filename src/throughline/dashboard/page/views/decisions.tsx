import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { counted } from "../../../../shared/amounts.ts";
import type { Standing } from "../../answers.ts";
import { day, label } from "../format.ts";
import { Icon } from "../parts/icon.tsx";
import { Empty, Heading, Problems, ShowMore } from "../parts/layout.tsx";
import { DecisionBadges } from "../parts/marks.tsx";
import { linkTo } from "../route.ts";
import { useAnswer } from "../source.ts";
import { Decision } from "./decision.tsx";

const PAGE = 30;
const STATUSES = ["accepted", "proposed", "superseded", "rejected", "deprecated"];

export function DecisionsView({ standing, id }: { standing: Standing; id?: string }): JSX.Element {
  const total = standing.decisions?.counts.decisions ?? 0;
  const problems = standing.problems.filter(({ source }) => source === "decision-state");
  return (
    <>
      <Heading title="Decisions">{total > 0 && "What was decided, why, and how it turned out."}</Heading>
      <Problems problems={problems} />
      {total > 0 && <Browser id={id} />}
      {total === 0 && problems.length === 0 && (
        <Empty icon="decisions" title="No decisions yet" command="throughline decision-state import-adr docs/adr">
          Ask your agent to record the next one, or import the decision records that you already have.
        </Empty>
      )}
    </>
  );
}

/** A wide screen shows the list beside one decision, and a narrow one either. */
function Browser({ id }: { id?: string }): JSX.Element {
  const [question, setQuestion] = useState({ query: "", status: "", limit: PAGE });
  const { answer } = useAnswer("decisions", question);
  const field = useRef<HTMLInputElement>(null);
  const shown = id ?? answer?.results[0]?.id;

  useLayoutEffect(() => {
    function focusSearch(event: KeyboardEvent): void {
      if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target === field.current) return;
      event.preventDefault();
      field.current?.focus();
    }
    addEventListener("keydown", focusSearch);
    return () => removeEventListener("keydown", focusSearch);
  }, []);

  function narrow(change: Partial<typeof question>): void {
    setQuestion({ ...question, ...change, limit: PAGE });
    if (id) location.hash = linkTo("decisions");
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
            value={question.query}
            onInput={(event) => narrow({ query: event.currentTarget.value })}
          />
          <kbd aria-hidden="true">/</kbd>
        </div>
        <div class="filters">
          <span role="status">{answer && counted(answer.total, question.query ? "result" : "decision")}</span>
          <select aria-label="Status" onChange={(event) => narrow({ status: event.currentTarget.value })}>
            <option value="">Any status</option>
            {STATUSES.map((status) => <option key={status} value={status}>{label(status)}</option>)}
          </select>
        </div>
        <div class="results">
          {answer?.total === 0 && <p class="none">No decision matches. Try other words, or another status.</p>}
          <ul class="rows">
            {answer?.results.map((result) => (
              <li key={result.id}>
                <a class="result" href={linkTo("decisions", result.id)} aria-current={result.id === shown}>
                  <span class="row-title">{result.title}</span>
                  <span class="detail">{result.snippet}</span>
                  <span class="badges">
                    <span class="detail">{day(result.date)}</span>
                    <DecisionBadges decision={result} />
                  </span>
                </a>
              </li>
            ))}
          </ul>
          {answer && answer.total > answer.results.length && (
            <ShowMore onClick={() => setQuestion({ ...question, limit: question.limit * 2 })}>Show more</ShowMore>
          )}
        </div>
      </div>
      {shown !== undefined && <Decision id={shown} isChosen={id !== undefined} />}
    </div>
  );
}

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ProjectOverview, Snapshot } from "../api_types.ts";
import { label, moment, shortHash } from "./format.ts";
import { Icon } from "./parts/icon.tsx";
import { Notice } from "./parts/layout.tsx";
import { useQuery } from "./query.ts";
import { linkTo, useRoute } from "./route.ts";
import { attentionCount } from "./views/attention.tsx";
import { DecisionsView } from "./views/decisions.tsx";
import { OverviewView } from "./views/overview.tsx";
import { PipelineView } from "./views/pipeline.tsx";
import { ProjectsView } from "./views/projects.tsx";
import { TimelineView } from "./views/timeline.tsx";

const VIEWS = ["overview", "pipeline", "decisions", "projects", "timeline"] as const;

export function App({ first, report }: { first: ProjectOverview; report?: Snapshot }): JSX.Element {
  const { data: overview = first, failure } = useQuery("overview");
  const route = useRoute();
  const view = VIEWS.find((known) => known === route.path[0]) ?? "overview";
  const main = useRef<HTMLElement>(null);
  const shown = useRef(view);
  const alerts = attentionCount(overview);

  useLayoutEffect(() => {
    document.title = `${label(view)} · ${overview.name} · Throughline`;
    if (shown.current === view) return;
    shown.current = view;
    main.current?.focus();
    scrollTo(0, 0);
  }, [view]);

  function skip(event: Event): void {
    event.preventDefault();
    main.current?.focus();
  }

  return (
    <div class="shell">
      <header class="side">
        <a class="skip" href="#main" onClick={skip}>Skip to content</a>
        <div class="brand">
          <Icon name="logo" />
          <div>
            <strong>{overview.name}</strong>
            <span title={overview.branch}>{overview.branch ?? "Throughline"}</span>
          </div>
        </div>
        <nav aria-label="Views">
          {VIEWS.map((name) => (
            <a key={name} href={linkTo([name])} aria-current={name === view ? "page" : undefined}>
              <Icon name={name} />
              {label(name)}
              {name === "overview" && alerts > 0 && <span class="tally bad" aria-hidden="true">{alerts}</span>}
            </a>
          ))}
        </nav>
        <p class={`pulse ${report ? "plain" : failure ? "bad" : "good"}`} role="status">
          {report ? "Report" : failure ? "Disconnected" : "Live"}
        </p>
      </header>
      <main id="main" ref={main} tabIndex={-1}>
        {report && <ReportOrigin branch={overview.branch} report={report} />}
        {view === "overview" && <OverviewView overview={overview} />}
        {view === "pipeline" && <PipelineView overview={overview} />}
        {view === "decisions" && <DecisionsView overview={overview} route={route} />}
        {view === "projects" && <ProjectsView overview={overview} route={route} />}
        {view === "timeline" && <TimelineView overview={overview} route={route} />}
        {failure !== undefined && (
          <div class="pinned">
            <Notice title="This page is no longer updating">
              {failure} If it has stopped, run <code>throughline dashboard</code> and open the new address.
            </Notice>
          </div>
        )}
      </main>
    </div>
  );
}

function ReportOrigin({ branch, report: { commit, madeAt } }: { branch?: string; report: Snapshot }): JSX.Element {
  return (
    <p class="origin detail">
      Report made <time dateTime={madeAt}>{moment(madeAt)}</time>
      {branch && (
        <>
          {" on branch "}
          <code>{branch}</code>
        </>
      )}
      {commit && (
        <>
          {" at commit "}
          <code title={commit}>{shortHash(commit)}</code>
        </>
      )}
    </p>
  );
}

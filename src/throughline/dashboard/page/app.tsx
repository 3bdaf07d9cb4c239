import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Standing } from "../answers.ts";
import { clock, day, label } from "./format.ts";
import { Icon } from "./parts/icon.tsx";
import { Notice } from "./parts/layout.tsx";
import { linkTo, useRoute } from "./route.ts";
import { useAnswer } from "./source.ts";
import { attentionCount } from "./views/attention.tsx";
import { DecisionsView } from "./views/decisions.tsx";
import { OverviewView } from "./views/overview.tsx";
import { PipelineView } from "./views/pipeline.tsx";
import { ProjectsView } from "./views/projects.tsx";
import { TimelineView } from "./views/timeline.tsx";

const VIEWS = ["overview", "pipeline", "decisions", "projects", "timeline"] as const;

/** `madeAt` is set in a report. */
export function App({ first, madeAt }: { first: Standing; madeAt?: string }): JSX.Element {
  const { answer: standing = first, failure } = useAnswer("overview");
  const [named, id, task] = useRoute();
  const view = VIEWS.find((known) => known === named) ?? "overview";
  const main = useRef<HTMLElement>(null);
  const shown = useRef(view);
  const alerts = attentionCount(standing);

  useLayoutEffect(() => {
    document.title = `${label(view)} · ${standing.name} · Throughline`;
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
            <strong>{standing.name}</strong>
            <span>Throughline</span>
          </div>
        </div>
        <nav aria-label="Views">
          {VIEWS.map((name) => (
            <a key={name} href={linkTo(name)} aria-current={name === view ? "page" : undefined}>
              <Icon name={name} />
              {label(name)}
              {name === "overview" && alerts > 0 && <span class="tally bad" aria-hidden="true">{alerts}</span>}
            </a>
          ))}
        </nav>
        <p class={`pulse ${madeAt ? "plain" : failure ? "bad" : "good"}`} role="status">
          {madeAt ? `${day(madeAt)}, ${clock(madeAt).slice(0, -3)}` : failure ? "Disconnected" : "Live"}
        </p>
      </header>
      <main id="main" ref={main} tabIndex={-1}>
        {failure !== undefined && (
          <Notice title="This page is no longer updating">
            Run <code>throughline dashboard</code> again, and open the address that it prints.
          </Notice>
        )}
        {view === "overview" && <OverviewView standing={standing} />}
        {view === "pipeline" && <PipelineView standing={standing} />}
        {view === "decisions" && <DecisionsView standing={standing} id={id || undefined} />}
        {view === "projects" && <ProjectsView standing={standing} id={id || undefined} task={task || undefined} />}
        {view === "timeline" && <TimelineView isReport={madeAt !== undefined} />}
      </main>
    </div>
  );
}

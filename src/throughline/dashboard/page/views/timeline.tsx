import type { JSX } from "preact";
import { SOURCES } from "../../../events/event.ts";
import type { ProjectOverview, TimelineRow } from "../../api_types.ts";
import { clock, day, moment } from "../format.ts";
import { Card, Empty, Heading, Notice, Problems, ShowMore, Unavailable } from "../parts/layout.tsx";
import { useQuery } from "../query.ts";
import { linkTo, navigate, type Route } from "../route.ts";

const PAGE = 100;

/** With `until`, the list starts at that time, and the events of that moment are marked. */
export function TimelineView({ overview, route }: { overview: ProjectOverview; route: Route }): JSX.Element {
  const source = SOURCES.find((known) => known === route.parameters.source);
  const time = Date.parse(route.parameters.until ?? "");
  const until = time ? new Date(time).toISOString() : undefined;
  const limit = Number(route.parameters.limit) || PAGE;
  const { data, failure } = useQuery("timeline", { source, until, limit });
  const { events = [], problems = [], leftOut = [] } = data ?? {};
  const days = Map.groupBy(events, ({ timestamp }) => day(timestamp));
  const showOlder = (): void => navigate(linkTo(["timeline"], { source, until, limit: limit * 2 }), { replace: true });
  return (
    <>
      <Heading title="Timeline">The events of the four servers, newest first.</Heading>
      <Problems problems={problems} />
      <div class="chips" role="group" aria-label="Server">
        {[undefined, ...SOURCES].map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === source}
            onClick={() => navigate(linkTo(["timeline"], { source: name }))}
          >
            {name && <i class={`dot ${name}`} />}
            {name ?? "All"}
          </button>
        ))}
      </div>
      {overview.completions.filter(({ ts = "" }) => Date.parse(ts) === time).map(({ task, detail }) => (
        <Notice key={task} tone="warn" title={`The GSD completion of ${task ?? "a task"} did not land`}>
          {detail}
        </Notice>
      ))}
      {until && (
        <p class="detail">
          Events up to {moment(until)}. <a class="link" href={linkTo(["timeline"], { source })}>Show the newest</a>
        </p>
      )}
      {leftOut.length > 0 && (
        <p class="detail">
          This report leaves out the older events of {leftOut.join(" and ")}. <code>throughline events</code>{" "}
          lists them.
        </p>
      )}
      {!data && <Unavailable what="The timeline" failure={failure} />}
      {data && events.length + problems.length === 0 && !until && (
        <Empty icon="timeline" title="No events yet" command="throughline setup">
          Events appear as your agent uses {source ?? "the servers"}. If it has not been set up yet, run:
        </Empty>
      )}
      {[...days].map(([date, events]) => (
        <Card key={date} title={date}>
          <ol class="events">
            {events.map((event, at) => (
              <EventRow key={events.length - at} event={event} isChosen={event.timestamp === until} />
            ))}
          </ol>
        </Card>
      ))}
      {data?.hasOlder && <ShowMore onClick={showOlder}>Show older events</ShowMore>}
    </>
  );
}

function EventRow({ event, isChosen }: { event: TimelineRow; isChosen: boolean }): JSX.Element {
  const { timestamp, source, type, subject, summary, details } = event;
  return (
    <li aria-current={isChosen || undefined}>
      <time dateTime={timestamp}>{clock(timestamp)}</time>
      <i class={`dot ${source}`} role="img" aria-label={source} />
      <span class="event-type">{type}</span>
      <div class="event-summary">
        {summary}
        {details && (
          <details key={timestamp} open={isChosen}>
            <summary class="link">Whole event</summary>
            <pre class="prose">{details}</pre>
          </details>
        )}
      </div>
      <span class="event-source" title={subject}>{subject ?? source}</span>
    </li>
  );
}

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { SOURCES } from "../../../events/event.ts";
import { clock, day } from "../format.ts";
import { Card, Empty, Heading, Problems, ShowMore } from "../parts/layout.tsx";
import { useAnswer } from "../source.ts";

const PAGE = 100;

export function TimelineView({ isReport }: { isReport: boolean }): JSX.Element {
  const [{ source, limit }, setQuestion] = useState({ source: "", limit: PAGE });
  const { answer } = useAnswer("timeline", { source, limit });
  const { events = [], problems = [] } = answer ?? {};
  const days = Map.groupBy(events, ({ timestamp }) => day(timestamp));
  return (
    <>
      <Heading title="Timeline">
        {isReport ? "The latest events" : "Every event"} of the four servers, newest first.
      </Heading>
      <Problems problems={problems} />
      <div class="chips" role="group" aria-label="Server">
        {["", ...SOURCES].map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === source}
            onClick={() => setQuestion({ source: name, limit: PAGE })}
          >
            {name && <i class={`dot ${name}`} />}
            {name || "All"}
          </button>
        ))}
      </div>
      {answer && events.length === 0 && (
        <Empty icon="timeline" title="No events yet" command="throughline setup">
          Events appear as your agent uses {source || "the servers"}. If it has not been set up yet, run:
        </Empty>
      )}
      {[...days].map(([date, events]) => (
        <Card key={date} title={date}>
          <ol class="events">
            {events.map(({ timestamp, source, type, subject, summary }, at) => (
              <li key={at}>
                <time dateTime={timestamp}>{clock(timestamp)}</time>
                <i class={`dot ${source}`} role="img" aria-label={source} />
                <span class="event-type">{type}</span>
                <span class="event-summary">{summary}</span>
                <span class="event-source" title={subject}>{subject ?? source}</span>
              </li>
            ))}
          </ol>
        </Card>
      ))}
      {answer?.hasOlder && (
        <ShowMore onClick={() => setQuestion({ source, limit: limit * 2 })}>Show older events</ShowMore>
      )}
    </>
  );
}

import type { JSX } from "preact";
import type { DecisionDetail } from "../../answers.ts";
import { day, dotted, label } from "../format.ts";
import { Icon } from "../parts/icon.tsx";
import { bullets, Part } from "../parts/layout.tsx";
import { Badge, DecisionBadges, Status } from "../parts/marks.tsx";
import { linkTo, useFocusOn } from "../route.ts";
import { useAnswer } from "../source.ts";

export function Decision({ id, isChosen }: { id: string; isChosen: boolean }): JSX.Element | null {
  const { answer: story } = useAnswer("decision", { id });
  const article = useFocusOn(isChosen && story?.summary.id === id ? id : undefined);
  if (story === undefined) return null;
  return (
    <article class="card sheet" ref={article} tabIndex={-1}>
      <a class="back" href={linkTo("decisions")}>
        <Icon name="back" />All decisions
      </a>
      {story ? <Story story={story} /> : <p>This decision is not in the project. Choose another from the list.</p>}
    </article>
  );
}

function Story({ story }: { story: DecisionDetail }): JSX.Element {
  const { summary, chain, files, tags } = story;
  return (
    <>
      <h2>{summary.title}</h2>
      <p class="badges">
        <DecisionBadges decision={summary} inFull />
        <span class="detail">{dotted(day(summary.date), tags.join(", "))}</span>
      </p>
      <p class="prose lead">{story.decision}</p>
      <Part title="History">{chain.length > 1 && <Chain story={story} />}</Part>
      <Part title="Context">{story.context}</Part>
      <Part title="Rationale">{story.rationale}</Part>
      <Part title="Outcomes">{story.outcomes.map((one) => <Outcome key={one.id} outcome={one} />)}</Part>
      <Part title="Evidence">{story.evidence.map((one) => <Evidence key={one.id} evidence={one} />)}</Part>
      <Part title="Alternatives">
        {bullets(story.alternatives.map(({ option, reason }) => reason ? `${option}: ${reason}` : option))}
      </Part>
      <Part title="Consequences">{bullets(story.consequences)}</Part>
      <Part title="Governs">
        {files.length > 0 && <p class="badges">{files.map((file) => <code key={file}>{file}</code>)}</p>}
      </Part>
      <p class="footnote">{dotted(story.path, summary.source_path && `Imported from ${summary.source_path}`)}</p>
    </>
  );
}

function Chain({ story: { chain, summary } }: { story: DecisionDetail }): JSX.Element {
  return (
    <ol class="chain">
      {chain.map(({ id, title, status, date }, at) => (
        <li key={at} aria-current={id === summary.id}>
          {id === summary.id ? <strong>{title}</strong> : <a href={linkTo("decisions", id)}>{title}</a>}
          <span class="detail">{dotted(status && label(status), day(date))}</span>
        </li>
      ))}
    </ol>
  );
}

function Outcome({ outcome }: { outcome: DecisionDetail["outcomes"][number] }): JSX.Element {
  return (
    <div class="inset">
      <p class="badges">
        {outcome.outcome && <Status word={outcome.outcome} />}
        <span class="detail">{day(outcome.date)}</span>
      </p>
      <p class="prose">{outcome.summary}</p>
      {bullets([...outcome.lessons, ...outcome.followUps.map((text) => `To do: ${text}`)])}
    </div>
  );
}

function Evidence({ evidence }: { evidence: DecisionDetail["evidence"][number] }): JSX.Element {
  const { summary, confidence, findings, limitations, sources } = evidence;
  return (
    <div class="inset">
      <p class="badges">
        <strong class="prose">{summary}</strong>
        {confidence && <span class="detail">{label(confidence)} confidence</span>}
      </p>
      {bullets([...findings, ...limitations.map((text) => `Limitation: ${text}`)])}
      {sources.map(({ place, excerpt, stale }, at) => (
        <div key={at} class="source">
          <p class="badges">
            <code>{place}</code>
            {stale && <Badge tone="warn">{`Stale: ${stale}`}</Badge>}
          </p>
          {excerpt && <blockquote class="prose">{excerpt}</blockquote>}
        </div>
      ))}
    </div>
  );
}

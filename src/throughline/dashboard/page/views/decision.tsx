import type { JSX } from "preact";
import type { DecisionDetail } from "../../api_types.ts";
import { day, dotted, label } from "../format.ts";
import { Icon } from "../parts/icon.tsx";
import { bullets, Notice, NotOnBranch, Part, Unavailable } from "../parts/layout.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { Badge, DecisionBadges, Status } from "../parts/marks.tsx";
import { useQuery } from "../query.ts";
import { useFocusOn } from "../route.ts";
import { staleSentence } from "../status.ts";

interface Linked {
  /** The address of a decision, or of the list, under the present search. */
  linkWithin(id?: string): string;
}

export function Decision(
  { id, isChosen, branch, linkWithin }: Linked & { id: string; isChosen: boolean; branch?: string },
): JSX.Element | null {
  const { data: detail, failure } = useQuery("decision", { id });
  const hasSettled = detail !== undefined || failure !== undefined;
  const article = useFocusOn(isChosen && hasSettled ? id : undefined);
  if (!hasSettled) return null;
  return (
    <article class="card sheet" ref={article} tabIndex={-1}>
      <a class="back" href={linkWithin()}>
        <Icon name="back" />All decisions
      </a>
      {detail && <Content detail={detail} linkWithin={linkWithin} />}
      {detail === null && <NotOnBranch kind="decision" id={id} branch={branch} />}
      {detail === undefined && <Unavailable what="This decision" failure={failure} />}
    </article>
  );
}

function Content({ detail, linkWithin }: Linked & { detail: DecisionDetail }): JSX.Element {
  const { summary, text, chain, files, tags, revisions } = detail;
  const outdated = summary.stale?.find(({ path }) => path === summary.source_path);
  // An imported record's fields are extracts of its text, unless they have been changed since.
  const own = (field: string = ""): string => text?.includes(field.replace(/ …$/, "")) ? "" : field;
  const alternatives = detail.alternatives.map(({ option, reason }) => reason ? `${option}: ${reason}` : option);
  return (
    <>
      <h2>{summary.title}</h2>
      <p class="badges">
        <DecisionBadges decision={summary} inFull />
        <span class="detail">{dotted(day(summary.date), tags.join(", "))}</span>
      </p>
      {summary.uncertain && <Notice tone="warn" title="This decision may not hold">{summary.uncertain}</Notice>}
      {outdated && (
        <Notice tone="warn" title={`${staleSentence(outdated)} since it was imported`}>
          Run <code>decision-state import-adr</code> again to bring this copy up to date.
        </Notice>
      )}
      {own(detail.decision) && (
        <div class="lead">
          <Markdown text={detail.decision} />
        </div>
      )}
      <Part title="History">{chain.length > 1 && <Chain detail={detail} linkWithin={linkWithin} />}</Part>
      <Part title="Revisions">{revisions.toReversed().map((one) => <Revision key={one.id} revision={one} />)}</Part>
      <Part title="Context">{own(detail.context)}</Part>
      <Part title="Rationale">{own(detail.rationale)}</Part>
      {text && (
        <div class="record">
          <Markdown text={text} breaks={false} />
        </div>
      )}
      <Part title="Front matter">{bullets(detail.frontMatter)}</Part>
      <Part title="Outcomes">{detail.outcomes.map((one) => <Outcome key={one.id} outcome={one} />)}</Part>
      <Part title="Evidence">{detail.evidence.map((one) => <Evidence key={one.id} evidence={one} />)}</Part>
      <Part title="Alternatives">{!text && markdownList(alternatives)}</Part>
      <Part title="Consequences">{!text && markdownList(detail.consequences)}</Part>
      <Part title="Applies when">{bullets(detail.applies_when)}</Part>
      <Part title="Governs">
        {files.length > 0 && <p class="badges">{files.map((file) => <code key={file}>{file}</code>)}</p>}
      </Part>
      <p class="footnote">{dotted(detail.path, summary.source_path && `Imported from ${summary.source_path}`)}</p>
    </>
  );
}

function markdownList(items: string[]): string {
  return items.map((item) => `- ${item.replaceAll("\n", "\n  ")}`).join("\n");
}

function Chain({ detail: { chain, summary }, linkWithin }: Linked & { detail: DecisionDetail }): JSX.Element {
  return (
    <ol class="chain">
      {chain.map(({ id, title, status, date, uncertain }, at) => (
        <li key={at} aria-current={id === summary.id}>
          {id === summary.id ? <strong>{title}</strong> : <a href={linkWithin(id)}>{title}</a>}
          <span class="detail">{dotted(uncertain ? "Uncertain" : status && label(status), day(date))}</span>
        </li>
      ))}
    </ol>
  );
}

function Revision({ revision }: { revision: DecisionDetail["revisions"][number] }): JSX.Element {
  const { date, reason, changes, reconfirmed } = revision;
  const shown = (value: unknown): string => [value ?? []].flat().join(", ") || "nothing";
  return (
    <div class="inset">
      <p class="badges">
        <strong class="prose">{reason}</strong>
        <span class="detail">{day(date)}</span>
      </p>
      {bullets([
        ...changes.map(({ field, from, to }) => `${label(field)}: ${shown(from)} → ${shown(to)}`),
        ...reconfirmed ? ["Its evidence was confirmed again."] : [],
      ])}
    </div>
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

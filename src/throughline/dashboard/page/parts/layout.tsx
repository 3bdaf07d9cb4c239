import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../../../shared/amounts.ts";
import type { Problem } from "../../api_types.ts";
import { Icon, type IconName } from "./icon.tsx";
import { Markdown } from "./markdown.tsx";

interface Titled {
  title: string;
  children?: ComponentChildren;
}

/** `children` say in a line what the view holds. */
export function Heading({ title, children }: Titled): JSX.Element {
  return (
    <div class="heading">
      <h1>{title}</h1>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Card({ title, aside, children }: Titled & { aside?: ComponentChildren }): JSX.Element {
  return (
    <section class="card">
      <div class="card-head">
        <h2>{title}</h2>
        {aside && <div class="aside">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

/** Stands in for a view that has nothing to show, and says how to change that. */
export function Empty({ title, icon, command, children }: Titled & { icon: IconName; command?: string }): JSX.Element {
  return (
    <section class="card empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      <p>{children}</p>
      {command && <code>{command}</code>}
    </section>
  );
}

export function Notice({ title, tone = "bad", children }: Titled & { tone?: "bad" | "warn" }): JSX.Element {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "note"}>
      <Icon name="warning" />
      <div>
        <strong>{title}</strong>
        <p class="prose">{children}</p>
      </div>
    </div>
  );
}

/** Stands in for a response that has not come. It is empty until the request fails or is late. */
export function Unavailable({ what, failure }: { what: string; failure?: string }): JSX.Element {
  return <>{failure !== undefined && <Notice title={`${what} cannot be loaded`}>{failure}</Notice>}</>;
}

export function NotOnBranch({ kind, id, branch }: { kind: string; id: string; branch?: string }): JSX.Element {
  return (
    <div class="empty">
      <Icon name="decisions" />
      <h2>Not on this branch</h2>
      <p>
        There is no {kind} “{id}”{" "}
        {branch ? `on ${branch}` : "here"}. Check the address, or switch to the branch that has it.
      </p>
    </div>
  );
}

export function Problems({ problems }: { problems: Problem[] }): JSX.Element | null {
  const [first, ...others] = problems;
  if (!first) return null;
  return (
    <Notice title={`${first.source} has a file that cannot be read`}>
      {first.message} {others.length > 0 && `Run throughline doctor for ${counted(others.length, "other")}.`}
    </Notice>
  );
}

export function ShowMore({ children, onClick }: { children: string; onClick(): void }): JSX.Element {
  return <button type="button" class="more" onClick={onClick}>{children}</button>;
}

/** A list that starts short, so that thousands of items cost nothing until someone asks for them. */
export function Rows<Item>(
  { items, first = 20, none, row }: { items: Item[]; first?: number; none?: string; row(item: Item): JSX.Element },
): JSX.Element {
  const [count, setCount] = useState(first);
  if (items.length === 0) return <p class="none">{none}</p>;
  const hidden = items.length - count;
  return (
    <>
      <ul class="rows">{items.slice(0, count).map((item, at) => <li key={at}>{row(item)}</li>)}</ul>
      {hidden > 0 && <ShowMore onClick={() => setCount(count * 5)}>{`Show more (${hidden} left)`}</ShowMore>}
    </>
  );
}

/** One line of a list: a mark, a title with a detail below it, and whatever `children` put at its end. */
export function Row(
  { title, detail, mark, href, children }: Titled & { detail?: string; mark?: JSX.Element; href?: string },
): JSX.Element {
  const content = (
    <>
      {mark}
      <span class="row-text">
        <span class="row-title">{title}</span>
        {detail && <span class="detail">{detail}</span>}
      </span>
      {children && <span class="badges">{children}</span>}
    </>
  );
  return href ? <a class="row" href={href}>{content}</a> : <div class="row">{content}</div>;
}

/** A titled part of a longer text. Text is read as Markdown. With no content, the part is left out. */
export function Part({ title, children }: Titled): JSX.Element | null {
  if (!children || (Array.isArray(children) && children.length === 0)) return null;
  return (
    <section class="part">
      <h3>{title}</h3>
      {typeof children === "string" ? <Markdown text={children} /> : children}
    </section>
  );
}

/** `undefined` for no items, so that a `Part` around it is left out. */
export function bullets(items: string[]): JSX.Element | undefined {
  if (items.length === 0) return undefined;
  return <ul class="bullets">{items.map((item, at) => <li key={at} class="prose">{item}</li>)}</ul>;
}

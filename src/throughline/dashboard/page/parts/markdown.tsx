// Stored Markdown as elements. HTML stays text, no image is loaded, and only a web address becomes a link.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, h, type JSX } from "preact";
import { useMemo } from "preact/hooks";
import { CodeBlock } from "./code_block.tsx";

/** The page's own headings take the levels above. */
const FIRST_HEADING_LEVEL = 3;

/** Markdown takes parts of `__init__.py` and of `src/*.ts, lib/*.js` for emphasis, and would drop their marks. */
const NAME_OR_GLOB = /^__\w+__$|\/\*+$/;

/** `breaks` keeps single line breaks, which a file's author makes to wrap lines and an agent makes to start one. */
export function Markdown({ text, breaks = true }: { text: string; breaks?: boolean }): JSX.Element {
  const content = useMemo(() => {
    try {
      return elementsOf(Lexer.lex(text, { gfm: true, breaks }), []);
    } catch {
      // Thousands of nested quotes overflow the parser's stack.
      return <p class="prose">{text}</p>;
    }
  }, [text, breaks]);
  return <div class="markdown">{content}</div>;
}

/** `depths` has the depth of each heading that the next token lies under. */
function elementsOf(tokens: Token[], depths: number[]): ComponentChildren[] {
  // Only an extension makes tokens of other types.
  return (tokens as MarkedToken[]).map((token) => elementOf(token, depths));
}

function elementOf(token: MarkedToken, depths: number[]): ComponentChildren {
  const inner = ({ tokens }: { tokens: Token[] }): ComponentChildren[] => elementsOf(tokens, depths);
  switch (token.type) {
    case "paragraph":
      return <p>{inner(token)}</p>;
    case "strong":
    case "em":
      return NAME_OR_GLOB.test(token.raw) ? token.raw : h(token.type, null, inner(token));
    case "blockquote":
    case "del":
      return h(token.type, null, inner(token));
    case "br":
    case "hr":
      return h(token.type, null);
    case "heading":
      return token.text && h(`h${headingLevel(token.depth, depths)}`, null, inner(token));
    case "list":
      return h(
        token.ordered ? "ol" : "ul",
        token.ordered ? { start: token.start } : null,
        token.items.map((item, at) => <li key={at}>{inner(item)}</li>),
      );
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "code":
      return <CodeBlock name="Code" text={token.text} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "table":
      return <Table table={token} inner={inner} />;
    case "link": {
      const href = token.autolink ? token.href : decodeEntities(token.href);
      if (!/^https?:\/\//i.test(href)) {
        const addsNothing = href.startsWith("#") || href.endsWith(token.text);
        return <>{inner(token)}{!addsNothing && <span class="detail">{` (${href})`}</span>}</>;
      }
      return <a href={href} target="_blank" rel="noopener noreferrer">{token.text ? inner(token) : href}</a>;
    }
    case "image":
      return (
        <span class="detail">
          [Image{token.text && `: ${token.text}`}
          {!token.href.startsWith("data:") && `, ${token.href}`}]
        </span>
      );
    case "html":
      if (/^<br\s*\/?>$/i.test(token.text)) return <br />;
      return token.block ? <p class="prose detail">{token.text.trim()}</p> : token.text;
    case "text":
      return token.tokens ? elementsOf(token.tokens, depths) : decodeEntities(token.text);
    case "escape":
      return token.text;
    default:
      return null;
  }
}

/** A record may skip from `#` to `###`, which a screen reader would take for a missing section. */
function headingLevel(depth: number, depths: number[]): number {
  while ((depths.at(-1) ?? 0) >= depth) depths.pop();
  return Math.min(6, FIRST_HEADING_LEVEL - 1 + depths.push(depth));
}

function Table(
  { table: { header, rows }, inner }: { table: Tokens.Table; inner(cell: Tokens.TableCell): ComponentChildren },
): JSX.Element {
  const row = (cells: Tokens.TableCell[], at: number): JSX.Element => (
    <tr key={at}>
      {cells.map((cell) => h(cell.header && cell.text ? "th" : "td", { class: cell.align }, inner(cell)))}
    </tr>
  );
  return (
    <div class="scroller" tabIndex={0} role="group" aria-label="Table">
      <table>
        <thead>{row(header, 0)}</thead>
        <tbody>{rows.map(row)}</tbody>
      </table>
    </div>
  );
}

/** The browser's parser is given one reference at a time, and so never a tag. The dot keeps a space from being dropped. */
function decodeEntities(text: string): string {
  return text.replace(
    /&#?\w+;/g,
    (entity) => new DOMParser().parseFromString(`.${entity}`, "text/html").body.textContent?.slice(1) ?? entity,
  );
}

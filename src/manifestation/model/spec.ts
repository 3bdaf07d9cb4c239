// spec.md as chunks, and edits to it that leave the rest of the text alone.
import { oneLine } from "../../shared/values.ts";

export interface Section {
  title: string;
  text: string;
}

export interface Chunk extends Section {
  id: string;
  /** Where its text lies in the file. */
  start: number;
  end: number;
  /** Where its section lies, heading included. */
  section: { start: number; end: number; parts: number };
}

const MAX_CHUNK_CHARACTERS = 1500;

const FENCE = /^ {0,3}(`{3,}|~{3,})(.*)$/;

/** A chunk is a `##` section, or a part of a long one. Text above the first section is a chunk too. */
export function parseSpec(spec: string): Chunk[] {
  const headings = proseLines(spec).lines.flatMap(({ line, start }) => {
    const title = line.match(/^ {0,3}##(?:[ \t]+(.*))?$/);
    if (!title) return [];
    return [{ title: title[1]?.trim().replace(/[ \t]#+$/, "").trim() || "Untitled", start, body: start + line.length }];
  });
  const pageTitle = spec.match(/^\s*#[ \t].*/)?.[0].length ?? 0;
  if (spec.slice(pageTitle, headings[0]?.start).trim()) {
    headings.unshift({ title: "Preamble", start: pageTitle, body: pageTitle });
  }
  const ids = new Map<string, number>();
  return headings.flatMap(({ title, start, body }, at) => {
    const end = headings[at + 1]?.start ?? spec.length;
    const ranges = splitRange(spec, body, end);
    return ranges.map(([from, to]) => ({
      id: unusedId(slug(title) || "section", ids),
      title,
      text: spec.slice(from, to),
      start: from,
      end: to,
      section: { start, end, parts: ranges.length },
    }));
  });
}

export function renderSpec(title: string, sections: readonly Section[]): string {
  return `# ${oneLine(title)}\n\n${renderSections(sections)}\n`;
}

/** The spec with `sections` in the place of one chunk. The other parts of a long section stay under its heading. */
export function replaceChunk(spec: string, chunk: Chunk, sections: readonly Section[]): string {
  const { start, end, parts } = chunk.section;
  const paragraphs = (...pieces: string[]): string => `${pieces.filter(Boolean).join("\n\n").trimEnd()}\n`;
  if (parts === 1) return paragraphs(spec.slice(0, start).trimEnd(), renderSections(sections), spec.slice(end));
  const [first, ...others] = sections;
  const edited = spec.slice(0, chunk.start) + sectionBody(first?.text ?? "") + spec.slice(chunk.end, end);
  return paragraphs(edited.trimEnd(), renderSections(others), spec.slice(end));
}

export function sameText(left: Section, right: Section): boolean {
  return wording(left) === wording(right);
}

/** Finds the first of `sections` with the same text as another. Comparing every pair is too slow for a long spec. */
export function finderIn(sections: readonly Section[]): (section: Section) => Section | undefined {
  const byWording = Map.groupBy(sections, wording);
  return (section) => byWording.get(wording(section))?.[0];
}

/** The chunks that `name` stands for: the one with that id, or all the parts of the section with that title. */
export function chunksNamed(chunks: readonly Chunk[], name: string): Chunk[] {
  const byId = chunks.filter(({ id }) => id === name.trim());
  const wanted = slug(name);
  return byId.length > 0 ? byId : chunks.filter(({ id, title }) => [id, slug(title)].includes(wanted));
}

export function slug(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, 8).join("-");
}

/** Space at the end of a line aside, which editors take out of a whole file as they save it. */
function wording({ title, text }: Section): string {
  return `${JSON.stringify(title)}${text.split("\n").map((line) => line.trimEnd()).join("\n")}`;
}

/** @param taken Each id so far, with the number to try first when it is wanted again. */
function unusedId(base: string, taken: Map<string, number>): string {
  let id = base;
  let number = taken.get(base) ?? 2;
  while (taken.has(id)) id = `${base}-${number++}`;
  taken.set(id, 2).set(base, number);
  return id;
}

function renderSections(sections: readonly Section[]): string {
  return sections.map(({ title, text }) => `## ${oneLine(title).replace(/^#+ /, "")}\n\n${sectionBody(text)}`)
    .join("\n\n");
}

/** A model's text, made unable to start a section of its own or to swallow the next one. */
function sectionBody(text: string): string {
  let body = text.replace(/\r\n?/g, "\n").trim();
  const { lines, openFence } = proseLines(body);
  for (const { line, start } of lines.reverse()) {
    body = body.slice(0, start) + line.replace(/^ {0,3}#{1,2}(?=[ \t]|$)/, "###") + body.slice(start + line.length);
  }
  return openFence ? `${body}\n${openFence}` : body;
}

/** The lines outside code fences, with their offsets. */
function proseLines(text: string): { lines: { line: string; start: number }[]; openFence?: string } {
  const lines = [];
  let openFence: string | undefined;
  let start = 0;
  for (const line of text.split("\n")) {
    const [, marks, rest = ""] = line.match(FENCE) ?? [];
    if (openFence) openFence = marks?.startsWith(openFence) && !rest.trim() ? undefined : openFence;
    else if (marks && !rest.includes("`")) openFence = marks;
    else lines.push({ line, start });
    start += line.length + 1;
  }
  return { lines, openFence };
}

/** Cuts at paragraphs where it can, else at lines, sentences or words. No range starts or ends in white space. */
function splitRange(text: string, start: number, end: number): [number, number][] {
  const ranges: [number, number][] = [];
  const last = start + text.slice(start, end).trimEnd().length;
  let from = start;
  do {
    while (from < last && /\s/.test(text.charAt(from))) from++;
    const to = last - from <= MAX_CHUNK_CHARACTERS
      ? last
      : from + cutPoint(text.slice(from, from + MAX_CHUNK_CHARACTERS + 1));
    ranges.push([from, from + text.slice(from, to).trimEnd().length]);
    from = to;
  } while (from < last);
  return ranges;
}

function cutPoint(window: string): number {
  for (const boundary of [/\n[ \t]*\n/g, /\n/g, /(?<=[.!?]) /g]) {
    const at = [...window.matchAll(boundary)].at(-1)?.index;
    if (at) return at;
  }
  const space = window.lastIndexOf(" ");
  return space > 0 ? space : window.slice(0, -1).replace(/[\ud800-\udbff]$/, "").length;
}

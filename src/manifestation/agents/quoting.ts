// The parts from which prompts are put together.
import { join } from "node:path";
import { statIfPresent } from "../../shared/storage/files.ts";
import { leadsInside } from "../../shared/storage/paths.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { clip } from "../../shared/values.ts";
import type { Chunk } from "../model/spec.ts";

/** Quotes text that is not ours, so that it cannot end its own quotation. Nothing for no text. */
export function data(name: string, text: string | null | undefined): string {
  if (!text?.trim()) return "";
  return `<data name="${name}">\n${text.trimEnd().replace(/<(?=\/data\s*>)/gi, "<\\")}\n</data>`;
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

export function specChunks(chunks: readonly Chunk[]): string {
  return chunks.map(({ id, title, text }) => `## ${title} [chunk id: ${id}]\n\n${text}`).join("\n\n");
}

/** The notes for agents in `root` and in each folder down to `subfolder`. They are quoted, never loaded as instructions. */
export function repositoryNotes(root: string, subfolder: string = ""): string {
  const steps = subfolder.split("/").filter(Boolean);
  const folders = ["", ...steps.map((_, depth) => `${steps.slice(0, depth + 1).join("/")}/`)];
  const notes = new Map<string, string>();
  for (const name of folders.flatMap((folder) => [`${folder}CLAUDE.md`, `${folder}AGENTS.md`])) {
    const isReadable = leadsInside(root, name) && statIfPresent(join(root, name))?.isFile;
    const text = isReadable ? readTextFile(join(root, name)) : undefined;
    // One is often a link to the other.
    if (text && !notes.has(text)) notes.set(text, data(`the repository's ${name}`, clip(text, 12_000)));
  }
  return paragraphs(...notes.values());
}

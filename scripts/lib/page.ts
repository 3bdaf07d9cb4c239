// The dashboard's page, which throughline's bundle takes in as text.
import { join } from "node:path";
import { listFolder } from "../../src/shared/storage/files.ts";
import { readTextFile } from "../../src/shared/storage/text_file.ts";
import { sourceFolder } from "./executables.ts";
import { DIST } from "./project.ts";

export const PAGE_OWNER = "throughline";

const SOURCE = join(sourceFolder(PAGE_OWNER), "dashboard", "page");
const STYLES = join(SOURCE, "styles");

export const PAGE_ENTRY: string = join(SOURCE, "main.tsx");
export const PAGE_FOLDER: string = join(DIST, "page");

/** Writes the `bundled` script, and the style sheets joined in the order of their names. */
export async function writePage(bundled: string): Promise<void> {
  // The Markdown parser has this in strings and patterns, where the escape means the same.
  const script = bundled.replaceAll("<!--", String.raw`<!\x2d-`);
  const sheets = listFolder(STYLES).map(({ name }) => name).filter((name) => name.endsWith(".css")).sort();
  const style = sheets.map((name) => readTextFile(join(STYLES, name))).join("");
  // Both go inline, where these would end their element early.
  if (/<\/(script|style)|<!--/i.test(script + style)) throw new Error("The page's source must not hold HTML end tags.");
  await Deno.mkdir(PAGE_FOLDER, { recursive: true });
  await Deno.writeTextFile(join(PAGE_FOLDER, "script.js"), script);
  await Deno.writeTextFile(join(PAGE_FOLDER, "style.css"), style);
}

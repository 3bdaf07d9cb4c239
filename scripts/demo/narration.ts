import type { Scratch } from "../lib/scratch.ts";

/** One executable's part of the demo. The parts share one project, a git repository, and run in order. */
export type DemoPart = (project: Scratch) => Promise<void>;

export function chapter(title: string): void {
  console.log(`\n${title}\n${"=".repeat(title.length)}`);
}

export function step(text: string): void {
  console.log(`- ${text}`);
}

export function exhibit(title: string, text: string): void {
  console.log(`\n${title}:\n${text.trimEnd().replace(/^(?=.)/gm, "    ")}`);
}

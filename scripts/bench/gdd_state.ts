import { type Scratch, withScratch } from "../../tests/support/scratch.ts";
import type { BenchOptions } from "./measure.ts";
import { compareStartUp } from "./start_up.ts";
import { compareWrites } from "./synced_writes.ts";

export default async function benchGddState({ flavours }: BenchOptions): Promise<void> {
  await withScratch(flavours[0], async (scratch) => {
    await scratch.run("gdd-state", ["init"]);
    await compareStartUp("gdd-state", scratch, flavours);
  });
  await compareWrites(
    { name: "gdd-state", fill, write: (server, text) => server.data("add_decision", { text }) },
    flavours,
  );
}

function fill(scratch: Scratch, entries: number): string[] {
  const texts = Array.from({ length: entries }, (_, n) => `Screen ${n} keeps its primary action within thumb reach`);
  const decisions = texts.map((text, n) => `D-${n + 1}: ${text} (locked)\n`).join("");
  scratch.write(".design/STATE.md", `---\n---\n<position>\n</position>\n<decisions>\n${decisions}</decisions>\n`);
  return texts;
}

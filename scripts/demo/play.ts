import type { Executable } from "../lib/executables.ts";
import { loadPart } from "../lib/parts.ts";
import type { Scratch } from "../../tests/support/scratch.ts";
import { demoProve } from "./prove.ts";

type DemoPart = (project: Scratch) => Promise<void>;

/** Makes the project a git repository, and plays each executable's part in it, in order. */
export async function playDemo(project: Scratch, executables: readonly Executable[]): Promise<void> {
  if (executables.some(({ name }) => name === "manifestation")) await demoProve(project);
  await project.git("init", "--quiet");
  for (const { name } of executables) await (await loadPart<DemoPart>("demo", name))(project);
}

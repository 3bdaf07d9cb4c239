// A writer gives up on a lock that is held for too long, having changed nothing.
import { withLock } from "../../../src/shared/storage/lock.ts";
import type { JsonObject } from "../../../src/shared/values.ts";
import { expect, expectSame } from "../expect.ts";
import { storedIn } from "../faults/stored.ts";
import { readTree } from "../faults/tree.ts";
import { gddState } from "../model/gdd_state.ts";
import { type Capped, type Case, slowCases } from "./capped.ts";

async function expectToGiveUp(
  capped: Capped,
  server: string,
  lock: string,
  tool: string,
  args: JsonObject[],
): Promise<void> {
  const { project } = capped;
  const client = capped.serve(server);
  await client.data(tool, args[0]);
  const before = storedIn(readTree(project.root));
  const folder = Deno.statSync(project.path(lock)).isDirectory;
  const { code } = await withLock(project.path(lock), () => client.error(tool, args[1]), { folder });
  expect(code.startsWith("LOCK_"), `It gave ${code}`);
  expectSame(storedIn(readTree(project.root)), before, "A refused call changed the files");
  await client.data(tool, args[1]);
}

export const LOCK_LIMITS: readonly Case[] = slowCases({
  "gdd-state held lock"(capped: Capped): Promise<void> {
    gddState.prepare(capped.project);
    return expectToGiveUp(capped, "gdd-state", ".design", "add_decision", [{ text: "One" }, { text: "Two" }]);
  },

  "decision-state held lock"(capped: Capped): Promise<void> {
    const calls = [{ summary: "One" }, { summary: "Two" }];
    return expectToGiveUp(capped, "decision-state", ".claude-state/.local/lock", "record_evidence", calls);
  },
});

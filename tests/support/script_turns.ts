// Which turn of a script answers a call. It imports types only, for a stand-in that must start quickly.
import type { Script, Turn } from "./scripted_agent.ts";

/** @param earlierKeys The `key` that each earlier call was given. */
export function nextTurn(
  script: Script,
  { role, task }: { role: string; task?: { id: string } },
  earlierKeys: readonly string[],
): { key: string; turn: Turn } {
  const key = `${role}:${task?.id}` in script ? `${role}:${task?.id}` : role;
  const turns = [script[key] ?? []].flat();
  const turn = turns[earlierKeys.filter((earlier) => earlier === key).length] ?? turns.at(-1) ??
    { exit: 1, stdout: `The script has no turn for ${key}.` };
  return { key, turn: { ...turn, output: turn.output ?? { summary: "Done." } } };
}

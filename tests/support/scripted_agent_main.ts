// The program behind `ScriptedAgent`: it speaks MANIFESTATION_AGENT_COMMAND's protocol, and plays turns from a file.
// It imports next to nothing, so that it starts quickly.
import { nextTurn } from "./script_turns.ts";
import type { AgentCall, Script } from "./scripted_agent.ts";

const [folder] = Deno.args;
const script: Script = JSON.parse(Deno.readTextFileSync(`${folder}/script.json`));
const request: AgentCall = JSON.parse(await new Response(Deno.stdin.readable).text());
// The last line may be one that another job's agent is still writing.
const earlier = Deno.readTextFileSync(`${folder}/calls.jsonl`).split("\n").slice(0, -1);
const { key, turn } = nextTurn(script, request, earlier.map((line) => JSON.parse(line).key));
const call: AgentCall = { ...request, key, pid: Deno.pid };
Deno.writeTextFileSync(`${folder}/calls.jsonl`, `${JSON.stringify(call)}\n`, { append: true });

for (const [path, content] of Object.entries(turn.write ?? {})) {
  Deno.mkdirSync(path.replace(/[^/]*$/, "") || ".", { recursive: true });
  if (content === null) Deno.removeSync(path);
  else Deno.writeTextFileSync(path, content);
}
if (turn.shell) {
  const { success, stderr } = new Deno.Command("bash", { args: ["-ec", turn.shell], stdout: "null" }).outputSync();
  if (!success) throw new Error(`The turn's shell command failed: ${new TextDecoder().decode(stderr)}`);
}
console.log(turn.stdout ?? JSON.stringify({ output: turn.output, cost_usd: turn.cost_usd }));
Deno.exit(turn.exit ?? 0);

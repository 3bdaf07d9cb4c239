// A stand-in for pi, or for GSD as the host of an extension. It loads kiro.js from the host's own folder, takes one turn,
// and prints as JSON what it saw and what the real host would do next.
// deno-lint-ignore-file no-explicit-any
import { join } from "node:path";
import { pathToFileURL } from "node:url";

export interface HostSettings {
  /** Makes it GSD of that version, with the variables that GSD's loader sets. */
  gsd?: string;
  messages?: object[];
  abortWhenText?: string;
}

const HISTORY = [
  { role: "user", content: "Plan it" },
  { role: "assistant", content: [{ type: "thinking", thinking: "private" }, { type: "text", text: "Planned" }] },
  { role: "user", content: [{ type: "text", text: 'Finish "T01" 🌍' }] },
];

const { gsd, messages = HISTORY, abortWhenText }: HostSettings = JSON.parse(Deno.args[0]);
if (gsd) {
  Deno.env.set("GSD_VERSION", gsd);
  Deno.env.set("GSD_BIN_PATH", import.meta.filename!);
}
const file = join(Deno.env.get("HOME")!, gsd ? ".gsd" : ".pi", "agent", "extensions", "kiro.js");
const providers: Record<string, any> = {};
(await import(pathToFileURL(file).href)).default({ registerProvider: (name, config) => providers[name] = config });

const { streamSimple, ...config } = providers.kiro;
const controller = new AbortController();
const model = { ...config.models[0], provider: "kiro", api: config.api };
const stream = streamSimple(model, { systemPrompt: "Be brief.", messages }, controller);
const events: string[] = [];
for await (const event of stream) {
  events.push(event.type);
  if (abortWhenText && event.delta === abortWhenText) controller.abort();
}
const message = await stream.result();
console.log(JSON.stringify({ config, events, message, next: nextStep(message) }));

function nextStep({ stopReason, content }: any): string {
  const calls = content.filter(({ type }) => type === "toolCall");
  if (stopReason !== "stop") return gsd ? "pause auto mode" : "show the error";
  if (calls.some(({ externalResult }) => !gsd || !externalResult)) return "execute the calls again";
  if (!gsd) return "wait for the user";
  return calls.length === 0 ? "retry as 0 tool calls" : "verify the unit";
}

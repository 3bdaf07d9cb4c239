// A stand-in for pi: loads one extension, takes one turn on its provider, and prints what it saw as JSON.
// deno-lint-ignore-file no-explicit-any
import { pathToFileURL } from "node:url";

const [file, abortWhenText] = Deno.args;
const providers: Record<string, any> = {};
(await import(pathToFileURL(file).href)).default({ registerProvider: (name, config) => providers[name] = config });

const { streamSimple, ...config } = providers.kiro;
const context = {
  systemPrompt: "Be brief.",
  messages: [
    { role: "user", content: "Plan it" },
    { role: "assistant", content: [{ type: "thinking", thinking: "private" }, { type: "text", text: "Planned" }] },
    { role: "user", content: [{ type: "text", text: 'Finish "T01" 🌍' }] },
  ],
};
const controller = new AbortController();
const stream = streamSimple({ ...config.models[0], provider: "kiro", api: config.api }, context, controller);
const events: string[] = [];
for await (const event of stream) {
  events.push(event.type);
  if (abortWhenText && event.delta === abortWhenText) controller.abort();
}
console.log(JSON.stringify({ config, events, message: await stream.result() }));

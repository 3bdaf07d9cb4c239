// The kiro provider for GSD and pi, from `gsd-workflow pi-extension`. It needs no packages.
// It goes in ~/.gsd/agent/extensions/kiro.js or ~/.pi/agent/extensions/kiro.js. Choose it with: /model kiro/auto
import { spawn } from "node:child_process";
import process from "node:process";
import { createInterface } from "node:readline";

const COMMAND = ["gsd-workflow"];
const NOT_LANDED = 4;
const BLOCKED = 5;
const NO_COST = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export default function (pi) {
  pi.registerProvider("kiro", {
    // GSD knows a provider that runs its own tools by these two.
    authMode: "externalCli",
    baseUrl: "local://kiro-cli",
    api: "kiro-cli",
    apiKey: "not-needed",
    models: [{
      id: "auto",
      name: "Kiro (auto)",
      reasoning: false,
      input: ["text"],
      cost: NO_COST,
      contextWindow: 200000,
      maxTokens: 32000,
    }],
    streamSimple,
  });
}

function streamSimple(model, context, options = {}) {
  const reply = new Reply(model);
  const calls = new Map();
  let verdict;
  let stderr = "";

  const task = expectedTask(context);
  const flags = [...model.id === "auto" ? [] : ["--model", model.id], ...task ? [`--expect=${task}`] : []];
  const child = spawn(COMMAND[0], [...COMMAND.slice(1), "run", "-", "--jsonl", ...flags], { cwd: options.cwd });
  const interrupt = () => child.kill("SIGINT");
  if (options.signal?.aborted) interrupt();
  options.signal?.addEventListener("abort", interrupt);
  child.on("error", (error) => reply.fail("error", `Cannot start ${COMMAND[0]}: ${error.message}`));
  // An early exit is reported by its code.
  child.stdin.on("error", () => {});
  child.stdin.end(transcript(context));
  child.stderr.setEncoding("utf8").on("data", (text) => stderr = (stderr + text).slice(-4000));

  createInterface({ input: child.stdout }).on("line", (line) => {
    const event = parse(line);
    if (event.type === "text") reply.append("text", event.text);
    else if (event.type === "thought") reply.append("thinking", event.text);
    else if (event.type === "verdict") verdict = event;
    else if (event.type === "tool") {
      if (!calls.has(event.id)) reply.closeBlock();
      calls.set(event.id, event);
    }
  });
  child.on("close", (code) => {
    options.signal?.removeEventListener("abort", interrupt);
    if (options.signal?.aborted) return reply.fail("aborted", "The turn was interrupted.");
    const judged = (verdict?.completions ?? []).map(({ task, verdict, detail }) => `${verdict}: ${task}. ${detail}`);
    // GSD takes an error for a failure of the provider and pauses. After an ordinary end it recovers by itself.
    if (code !== 0 && code !== BLOCKED && !(code === NOT_LANDED && isGsd())) {
      const reasons = [verdict?.error, ...judged].filter(Boolean).join("\n");
      return reply.fail("error", reasons || stderr.trim() || `gsd-workflow exited with code ${code}.`);
    }
    // Nobody else sees our stderr, which holds the audit line and the reason for a missing mount.
    const notices = stderr.split("\n").filter((line) => /^gsd-workflow: (warning|running)/.test(line));
    const notes = [...notices, ...judged.map((line) => `gsd-workflow: ${line}`)];
    reply.closeBlock();
    if (notes.length > 0) reply.append("text", `\n\n${notes.join("\n")}`);
    if (hostSkipsToolCalls()) calls.forEach((call) => reply.addFinishedCall(call));
    reply.finish();
  });
  return reply;
}

/** A pi started from inside GSD inherits its variables, but is not the program that they describe. */
function isGsd() {
  const { GSD_VERSION, GSD_BIN_PATH = process.argv[1] } = process.env;
  return Boolean(GSD_VERSION) && (process.title === "gsd" || GSD_BIN_PATH === process.argv[1]);
}

/**
 * Plain pi executes every tool call in the reply, which would run finished work twice. GSD skips them from 2.79 on,
 * and retries a unit that shows none. Its numbering restarted at 1 after 3.0.
 */
function hostSkipsToolCalls() {
  if (!isGsd()) return false;
  const [major, minor] = process.env.GSD_VERSION.split(".").map(Number);
  return major === 2 ? minor >= 79 : major >= 1;
}

/** The task that this turn's prompt dispatches, as `MILESTONE/SLICE/TASK`. Earlier units in the history do not count. */
function expectedTask({ messages = [] }) {
  // With the mount off, no completion could be seen.
  if (["GSDW_MOUNT", "PI_KIRO_WORKFLOW_MCP"].some((name) => /^\s*off\s*$/i.test(process.env[name]))) return undefined;
  const unanswered = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  const heading = unanswered.map(({ content }) => textOf(content).match(/^#+ UNIT: .*/m)?.[0]).findLast(Boolean);
  const ids = heading?.match(/UNIT: Execute Task ([\w.-]+) .*?[—–-] Slice ([\w.-]+) \(".*, Milestone ([\w.-]+)\s*$/);
  return ids ? `${ids[3]}/${ids[2]}/${ids[1]}` : undefined;
}

function transcript({ systemPrompt, messages = [] }) {
  const all = [{ role: "system", content: systemPrompt ?? "" }, ...messages];
  return all.map(({ role, content }) => [role, textOf(content)]).filter(([, text]) => text.trim())
    .map(([role, text]) => `<${role}>\n${text}\n</${role}>`).join("\n\n");
}

function textOf(content) {
  if (!Array.isArray(content)) return String(content ?? "");
  return content.flatMap((block) => {
    if (block.type === "toolCall") return `[already called ${block.name} with ${JSON.stringify(block.arguments)}]`;
    if (block.type === "image") return "[an image, which this provider cannot pass on]";
    return block.type === "text" ? block.text : [];
  }).join("\n");
}

function parse(line) {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    return {};
  }
}

/** An assistant message as pi reads it: a stream of events, and then `result()`. */
class Reply {
  #message;
  #events = [];
  #wake = () => {};
  #open;
  #resolve;
  #result = new Promise((resolve) => this.#resolve = resolve);
  #isOver = false;

  constructor({ api, provider, id }) {
    const usage = { ...NO_COST, totalTokens: 0, cost: { ...NO_COST, total: 0 } };
    const source = { api, provider, model: id };
    this.#message = { role: "assistant", content: [], ...source, usage, stopReason: "stop", timestamp: Date.now() };
    this.#progress({ type: "start" });
  }

  /** `type` is text or thinking. */
  append(type, delta) {
    if (this.#open?.type !== type) {
      this.closeBlock();
      this.#message.content.push(this.#open = { type, [type]: "" });
      this.#progress({ type: `${type}_start` });
    }
    this.#open[type] += delta;
    this.#progress({ type: `${type}_delta`, delta });
  }

  closeBlock() {
    if (this.#open) this.#progress({ type: `${this.#open.type}_end`, content: this.#open[this.#open.type] });
    this.#open = undefined;
  }

  addFinishedCall({ id, name, input, status }) {
    this.closeBlock();
    const externalResult = { content: [{ type: "text", text: `${status} in kiro` }], isError: status === "failed" };
    const toolCall = { type: "toolCall", id, name, arguments: input ?? {}, externalResult };
    this.#message.content.push(toolCall);
    this.#progress({ type: "toolcall_start" });
    this.#progress({ type: "toolcall_end", toolCall });
  }

  finish() {
    this.#end({ type: "done", reason: "stop", message: this.#message });
  }

  fail(reason, errorMessage) {
    if (!this.#isOver) Object.assign(this.#message, { stopReason: reason, errorMessage });
    this.#end({ type: "error", reason, error: this.#message });
  }

  result() {
    return this.#result;
  }

  async *[Symbol.asyncIterator]() {
    while (this.#events.length > 0 || !this.#isOver) {
      if (this.#events.length > 0) yield this.#events.shift();
      else await new Promise((resolve) => this.#wake = resolve);
    }
  }

  #progress(event) {
    const contentIndex = event.type === "start" ? undefined : this.#message.content.length - 1;
    this.#push({ ...event, contentIndex, partial: this.#message });
  }

  #end(event) {
    this.closeBlock();
    this.#push(event);
    this.#isOver = true;
    this.#resolve(this.#message);
  }

  #push(event) {
    if (!this.#isOver) this.#events.push(event);
    this.#wake();
  }
}

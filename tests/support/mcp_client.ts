// A bare MCP client for tests, the demo and benchmarks. It can pipeline calls and send lines that no SDK would.
import { readLines } from "../../src/shared/lines.ts";
import { LineWriter } from "../../src/shared/stdio.ts";
import type { Envelope, Success } from "../../src/shared/tools/envelope.ts";
import { type JsonObject, tryParseJson } from "../../src/shared/values.ts";

export interface Reply {
  id?: string | number | null;
  method?: string;
  params?: JsonObject;
  result?: JsonObject;
  error?: { code: number; message: string };
}

export interface ClientOptions {
  cwd: string;
  /** The server's whole environment. */
  env?: Record<string, string>;
  uid?: number;
}

export class McpClient {
  readonly process: Deno.ChildProcess;
  /** Resolves once the server has exited and all its output has been read. */
  readonly exited: Promise<Deno.CommandStatus>;
  /** Messages that answered no request of ours: notifications, and replies to raw lines. */
  readonly unsolicited: Reply[] = [];
  stderr = "";
  readonly #stdin: WritableStreamDefaultWriter<Uint8Array>;
  readonly #lines: LineWriter;
  readonly #pending = new Map<unknown, PromiseWithResolvers<Reply>>();
  #lastId = 0;
  #status: Deno.CommandStatus | undefined;
  #killed = false;

  constructor([program, ...args]: readonly [string, ...string[]], { cwd, env = {}, uid }: ClientOptions) {
    const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    this.process = new Deno.Command(program, { args, cwd, env, uid, clearEnv: true, ...pipes }).spawn();
    this.#stdin = this.process.stdin.getWriter();
    this.#lines = new LineWriter({ write: (bytes) => this.#stdin.write(bytes).then(() => bytes.length) });
    this.exited = Promise.all([this.process.status, this.#readReplies(), this.#readStderr()]).then(([status]) => {
      this.#status = status;
      for (const { reject } of this.#pending.values()) reject(this.#exitError(status));
      return status;
    });
  }

  /** The id of the latest request, for cancelling it. */
  get lastId(): number {
    return this.#lastId;
  }

  async initialize(): Promise<Reply> {
    const clientInfo = { name: "throughline-tests", version: "1" };
    const reply = await this.request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
    this.notify("notifications/initialized");
    return reply;
  }

  /** Sends at once, so calls made without awaiting are pipelined in order. Rejects if the server dies first. */
  request(method: string, params?: JsonObject): Promise<Reply> {
    if (this.#status) return Promise.reject(this.#exitError(this.#status));
    const id = ++this.#lastId;
    const reply = Promise.withResolvers<Reply>();
    this.#pending.set(id, reply);
    this.sendLine(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    return reply.promise;
  }

  notify(method: string, params?: JsonObject): void {
    this.sendLine(JSON.stringify({ jsonrpc: "2.0", method, params }));
  }

  /** Resolves once the pipe has taken the whole line. */
  sendLine(line: string): Promise<void> {
    // A server that has died is reported through its pending requests.
    return this.#lines.write(line).catch(() => {});
  }

  async call(name: string, args: unknown = {}): Promise<Envelope> {
    const reply = await this.request("tools/call", { name, arguments: args });
    if (!reply.result?.structuredContent) throw new Error(`${name} gave no envelope: ${JSON.stringify(reply)}`);
    return reply.result.structuredContent as Envelope;
  }

  /** The `data` of a call that must succeed. */
  async data(name: string, args: unknown = {}): Promise<Success["data"]> {
    const envelope = await this.call(name, args);
    if (!envelope.success) throw new Error(`${name} failed: ${JSON.stringify(envelope.error)}`);
    return envelope.data;
  }

  /** The `error` of a call that must fail. */
  async error(name: string, args: unknown = {}): Promise<Extract<Envelope, { success: false }>["error"]> {
    const envelope = await this.call(name, args);
    if (envelope.success) throw new Error(`${name} should have failed: ${JSON.stringify(envelope.data)}`);
    return envelope.error;
  }

  /** Ends the input and waits for the server to exit. */
  async close(): Promise<Deno.CommandStatus> {
    await this.#lines.flush();
    await this.#stdin.close().catch(() => {});
    return await this.exited;
  }

  async kill(signal: Deno.Signal = "SIGKILL"): Promise<Deno.CommandStatus> {
    this.#killed = signal === "SIGKILL";
    try {
      this.process.kill(signal);
    } catch {
      // It had already exited.
    }
    await this.process.status;
    return await this.close();
  }

  #exitError({ code, signal }: Deno.CommandStatus): Error {
    return new Error(`The server exited with ${signal ?? `code ${code}`}. ${this.stderr}`.trim());
  }

  async #readReplies(): Promise<void> {
    for await (const line of readLines(this.process.stdout, Infinity)) {
      // A kill may cut the last line short.
      if (this.#killed && tryParseJson(String(line)) === undefined) continue;
      const reply: Reply = JSON.parse(String(line));
      const waiting = reply.method === undefined ? this.#pending.get(reply.id) : undefined;
      if (!waiting) this.unsolicited.push(reply);
      else this.#pending.delete(reply.id);
      waiting?.resolve(reply);
    }
  }

  async #readStderr(): Promise<void> {
    for await (const text of this.process.stderr.pipeThrough(new TextDecoderStream())) this.stderr += text;
  }
}

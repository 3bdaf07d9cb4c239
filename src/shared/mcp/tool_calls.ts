import { SerialQueue } from "../queue.ts";
import type { Envelope } from "../tools/envelope.ts";
import type { Toolset } from "../tools/toolset.ts";

/** One connection's tool calls. They take effect in arrival order, except that a call may step aside to wait. */
export class ToolCalls {
  readonly #tools: () => Promise<Toolset>;
  readonly #queue = new SerialQueue();
  readonly #running = new Set<Promise<unknown>>();
  readonly #waiting = new Set<AbortController>();

  constructor(tools: () => Promise<Toolset>) {
    this.#tools = tools;
  }

  run(name: unknown, args: unknown, cancelled: AbortSignal, progress: (message: string) => void): Promise<Envelope> {
    const result = Promise.withResolvers<Envelope>();
    this.#queue.add(async () => {
      const tools = await this.#tools();
      cancelled.throwIfAborted();
      const turn = Promise.withResolvers<void>();
      const toolName = typeof name === "string" ? name : "";
      const stop = new AbortController();
      const signal = tools.waits(toolName) ? AbortSignal.any([cancelled, stop.signal]) : cancelled;
      const call = tools.call(toolName, args, { via: "mcp", signal, progress, stepAside: turn.resolve })
        .then(result.resolve, result.reject).finally(() => {
          this.#running.delete(call);
          this.#waiting.delete(stop);
          turn.resolve();
        });
      this.#running.add(call);
      this.#waiting.add(stop);
      await turn.promise;
    }).catch(result.reject);
    return result.promise;
  }

  /** Lets every queued call take effect, then cancels those that still wait. */
  async finish(): Promise<void> {
    await this.#queue.idle();
    for (const stop of this.#waiting) stop.abort();
  }

  async settled(): Promise<void> {
    await Promise.all(this.#running);
  }
}

import { shutDown } from "../process/shutdown.ts";
import { LineWriter, logLine } from "../stdio.ts";
import { asObject } from "../values.ts";

/** Lines to the client on stdout, in order. If stdout is closed the client has gone, and the process ends. */
export class ClientOutput {
  readonly #writer = new LineWriter(Deno.stdout);
  #lastSent = Promise.resolve();

  /** Never blocks the process, so a client that stops reading cannot keep it from handling a signal. */
  send(line: string): Promise<void> {
    return this.#lastSent = this.#writer.write(line).catch(exitOnWriteError);
  }

  /** Also waits for lines that are sent meanwhile. */
  async flush(): Promise<void> {
    for (let awaited; awaited !== this.#lastSent;) await (awaited = this.#lastSent);
  }
}

/** A failed write cannot be tried again: Deno does not say how much of it went out. */
function exitOnWriteError(writeError: unknown): Promise<never> {
  if (asObject(writeError).name !== "WouldBlock") return shutDown(0);
  logLine("Standard output is full and non-blocking, so an answer was cut short. Start this with a blocking output.");
  return shutDown(1);
}

import { ReusingEncoder } from "../lines.ts";
import { shutDown } from "../process/shutdown.ts";
import { LineWriter, logLine, writeAllSync } from "../stdio.ts";
import { asObject } from "../values.ts";

const SHORT_LINE_CHARS = 4096;

const encoder = new ReusingEncoder();

/** Lines to the client on stdout, in order. If stdout is closed the client has gone, and the process ends. */
export class ClientOutput {
  readonly #writer = new LineWriter(Deno.stdout);
  #queued = 0;
  #lastSent = Promise.resolve();

  /**
   * @param isAwaited Whether this answers the one thing that the client has just said. Such a line, if short, is written
   *   here and now, which saves waking a thread. Any other is queued, so that a slow reader does not stop our work.
   */
  send(line: string, isAwaited: boolean = false): void | Promise<void> {
    if (!isAwaited || this.#queued > 0 || line.length > SHORT_LINE_CHARS) {
      this.#queued++;
      return this.#lastSent = this.#writer.write(line).then(() => void this.#queued--, giveUpOnClient);
    }
    try {
      writeAllSync(Deno.stdout, encoder.encode(`${line}\n`));
    } catch (error) {
      return giveUpOnClient(error);
    }
  }

  /** Also waits for lines that are sent meanwhile. */
  async flush(): Promise<void> {
    while (this.#queued > 0) await this.#lastSent;
  }
}

/** A write cannot be tried again: Deno does not say how much went out. An error from another thread has only its name. */
export function giveUpOnClient(writeError: unknown): Promise<never> {
  if (asObject(writeError).name !== "WouldBlock") return shutDown(0);
  logLine("Standard output is full and non-blocking, so an answer was cut short. Start this with a blocking output.");
  return shutDown(1);
}

import { shutDown } from "../../shared/process/shutdown.ts";
import { LineWriter, writeAllSync } from "../../shared/stdio.ts";
import { stdinSource } from "../pipes.ts";
import { type LineHandler, pumpLines } from "../pump.ts";

const SHORT_LINE_CHARS = 4096;

const encoder = new TextEncoder();

/** Whoever is on our stdin and stdout. */
export class Client {
  /** Takes each line. It can be replaced, so that another server carries on where one failed. */
  onLine: LineHandler = () => {};
  readonly #output = new LineWriter(Deno.stdout);
  #queued = 0;
  #isOurTurn = false;

  /** Resolves at the end of input. */
  listen(maxLineBytes: number): Promise<void> {
    return pumpLines(stdinSource(), maxLineBytes, (line) => {
      this.#isOurTurn = true;
      return this.onLine(line);
    });
  }

  send(line: string): void | Promise<void> {
    // One short reply to what the client has just said is written here and now, which saves waking a thread.
    // Anything else is queued, so that a client that is slow to read does not stop us from reading.
    const atOnce = this.#isOurTurn && this.#queued === 0 && line.length <= SHORT_LINE_CHARS;
    this.#isOurTurn = false;
    if (!atOnce) {
      this.#queued++;
      return this.#output.write(line).then(() => void this.#queued--, clientHasGone);
    }
    try {
      writeAllSync(Deno.stdout, encoder.encode(`${line}\n`));
    } catch {
      return clientHasGone();
    }
  }

  flush(): Promise<void> {
    return this.#output.flush();
  }
}

function clientHasGone(): Promise<never> {
  return shutDown(0);
}

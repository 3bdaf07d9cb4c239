import { type OversizedLine, readLines } from "../../shared/lines.ts";
import { shutDown } from "../../shared/process/shutdown.ts";
import { LineWriter, stdinChunks } from "../../shared/stdio.ts";

export type Line = string | OversizedLine;

/** Whoever is on our stdin and stdout. */
export class Client {
  /** Takes each line. It can be replaced, so that another server carries on where one failed. */
  onLine: (line: Line) => void | Promise<void> = () => {};
  readonly #output = new LineWriter(Deno.stdout);

  /** Resolves at the end of input. */
  async listen(maxLineBytes: number): Promise<void> {
    for await (const line of readLines(stdinChunks(), maxLineBytes)) await this.onLine(line);
  }

  send(line: string): Promise<void> {
    // A closed stdout means that the client has gone.
    return this.#output.write(line).catch(() => shutDown(0));
  }

  flush(): Promise<void> {
    return this.#output.flush();
  }
}

import { ClientOutput } from "../../shared/mcp/client_output.ts";
import { type ChunkSource, type LineHandler, pumpLines } from "../../shared/pump.ts";
import { stdinSource } from "../../shared/stdio.ts";

/** Whoever is on our stdin and stdout. */
export class Client {
  /** Takes each line. It can be replaced, so that another server carries on where one failed. */
  onLine: LineHandler = () => {};
  readonly #output = new ClientOutput();

  /** Resolves at the end of input. */
  listen(maxLineBytes: number, source: ChunkSource = stdinSource()): Promise<void> {
    return pumpLines(source, maxLineBytes, (line) => this.onLine(line));
  }

  send(line: string): void | Promise<void> {
    return this.#output.send(line);
  }

  flush(): Promise<void> {
    return this.#output.flush();
  }
}

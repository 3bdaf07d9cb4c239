import { type Line, readLines } from "../../shared/lines.ts";
import { ClientOutput } from "../../shared/mcp/client_output.ts";
import { stdinChunks } from "../../shared/stdio.ts";

/** Whoever is on our stdin and stdout. */
export class Client {
  /** Takes each line. It can be replaced, so that another server carries on where one failed. */
  onLine: (line: Line) => void | Promise<void> = () => {};
  readonly #output = new ClientOutput();

  /** Resolves at the end of input. */
  async listen(maxLineBytes: number): Promise<void> {
    for await (const line of readLines(stdinChunks(), maxLineBytes)) await this.onLine(line);
  }

  send(line: string): void | Promise<void> {
    return this.#output.send(line);
  }

  flush(): Promise<void> {
    return this.#output.flush();
  }
}

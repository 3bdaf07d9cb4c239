import { type Line, readLines } from "../../shared/lines.ts";
import { ClientOutput } from "../../shared/mcp/client_output.ts";
import { MAX_LINE_BYTES } from "../../shared/mcp/json_rpc.ts";
import { stdinChunks } from "../../shared/stdio.ts";

/** Whoever is on our stdin and stdout. */
export class Client {
  /** Takes each line. It can be replaced, so that another server carries on where one failed. */
  onLine: (line: Line) => void | Promise<void> = () => {};
  readonly #output = new ClientOutput();
  #endOfInput: Promise<void> | undefined;

  /** Starts reading, unless it already has. Resolves at the end of input. */
  listen(maxLineBytes: number = MAX_LINE_BYTES): Promise<void> {
    return this.#endOfInput ??= (async () => {
      for await (const line of readLines(stdinChunks(), maxLineBytes)) await this.onLine(line);
    })();
  }

  /** The lines given, and then the rest of the input, which no longer goes to `onLine`. */
  remainingLines(first: readonly Line[]): AsyncIterable<Line> {
    const { readable, writable } = new TransformStream<Line, Line>();
    const writer = writable.getWriter();
    this.onLine = (line) => writer.write(line);
    for (const line of first) writer.write(line);
    this.listen().then(() => writer.close());
    return readable;
  }

  send(line: string): Promise<void> {
    return this.#output.send(line);
  }

  flush(): Promise<void> {
    return this.#output.flush();
  }
}

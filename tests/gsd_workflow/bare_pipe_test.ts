import { barePipe } from "../../src/gsd_workflow/bare_pipe.ts";
import { PipeSink, pipeSource } from "../../src/gsd_workflow/pipes.ts";
import { pumpLines } from "../../src/shared/pump.ts";
import { assert } from "../support/assert.ts";

const startCat = () => new Deno.Command("cat", { stdin: "piped", stdout: "piped" }).spawn();

async function echoed(input: WritableStream<Uint8Array>, output: ReadableStream<Uint8Array>, lines: string[]) {
  const sink = new PipeSink(input);
  for (const line of lines) sink.writeLine(line);
  sink.close();
  const received: unknown[] = [];
  await pumpLines(pipeSource(output), Infinity, (line) => void received.push(line));
  return received;
}

const LINES = Array.from({ length: 200 }, (_, at) => `${at}${"é你".repeat(at % 50 ? at * 20 : 100_000)}`);

Deno.test("the pinned Deno has bare pipes, and lines pass through them whole and in order", async () => {
  const cat = startCat();
  assert.ok(barePipe(cat.stdin) && barePipe(cat.stdout), "Without them the relay misses its speed target.");
  assert.deepEqual(await echoed(cat.stdin, cat.stdout, LINES), LINES);
  await cat.status;
});

Deno.test("lines pass as well through streams that have no bare pipe", async () => {
  const cat = startCat();
  const writer = cat.stdin.getWriter();
  const reader = cat.stdout.getReader();
  const input = new WritableStream({ write: (bytes) => writer.write(bytes), close: () => writer.close() });
  const output = new ReadableStream({
    type: "bytes",
    async pull(controller) {
      const { value } = await reader.read();
      if (value) return controller.enqueue(value);
      controller.close();
      controller.byobRequest?.respond(0);
    },
  });
  assert.ok(!barePipe(input) && !barePipe(output));
  assert.deepEqual(await echoed(input, output, LINES), LINES);
  await cat.status;
});

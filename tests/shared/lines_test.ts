import * as fc from "fast-check";
import { encodeLine, readLines } from "../../src/shared/lines.ts";
import { assert } from "../support/assert.ts";

Deno.test("lines come out the same wherever the chunks are cut, and one too long spoils no other", async () => {
  const line = fc.array(fc.constantFrom("a", "é", "🌊"), { minLength: 1, maxLength: 12 }).map((parts) =>
    parts.join("")
  );
  const property = fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 9 }), async (lines, size) => {
    const bytes = new TextEncoder().encode(lines.join("\r\n\n"));
    const chunks = Array.from(
      { length: Math.ceil(bytes.length / size) },
      (_, n) => bytes.slice(n * size, (n + 1) * size),
    );
    const read = await Array.fromAsync(readLines(chunks, 20), (item) => typeof item === "string" ? item : "too long");
    const sent = (text, at) => new TextEncoder().encode(at < lines.length - 1 ? `${text}\r` : text).length;
    assert.deepEqual(read, lines.map((text, at) => sent(text, at) > 20 ? "too long" : text));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

Deno.test("a long line that comes a byte at a time fits in a small heap", async () => {
  const script = `import { LineSplitter } from "${import.meta.resolve("../../src/shared/lines.ts")}";
    const [splitter, byte] = [new LineSplitter(4e6), Uint8Array.of(97)];
    for (let sent = 0; sent < 4e6; sent++) splitter.push(byte);
    console.log(String(splitter.end()[0].length));`;
  const args = ["eval", "--no-config", "--v8-flags=--max-old-space-size=48", script];
  const { stdout, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
  assert.equal(new TextDecoder().decode(stdout).trim(), "4000000", new TextDecoder().decode(stderr));
});

Deno.test("a long line is encoded in small pieces, none of which cuts a letter in two", () => {
  for (const line of ["", "🌊".repeat(200_000), `a${"🌊".repeat(200_000)}`, "a".repeat(1 << 17)]) {
    const pieces = [...encodeLine(line)];
    assert.ok(pieces.every((piece) => piece.length < 200_000));
    assert.ok(pieces.map((piece) => new TextDecoder().decode(piece)).join("") === `${line}\n`);
  }
});

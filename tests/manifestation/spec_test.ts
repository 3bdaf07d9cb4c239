import * as fc from "fast-check";
import { impliedPhase, openChunks } from "../../src/manifestation/project/project.ts";
import { finderIn, parseSpec, renderSpec, replaceChunk } from "../../src/manifestation/model/spec.ts";
import { assert } from "../support/assert.ts";

const outline = (spec: string) => parseSpec(spec).map(({ id, text }) => [id, text]);

Deno.test("a chunk is a ## section outside code fences, or text above the first one", () => {
  const spec =
    "# Title\n\nAdded by hand\n\n## Größe ##\nOne\n```sh\n## comment\n```\n### Deeper\n\n## Größe\n\n##\nLast";
  assert.deepEqual(outline(spec), [
    ["preamble", "Added by hand"],
    ["größe", "One\n```sh\n## comment\n```\n### Deeper"],
    ["größe-2", ""],
    ["untitled", "Last"],
  ]);
});

Deno.test("a model's text can neither start a section nor swallow the next", () => {
  const spec = renderSpec("T", [{ title: "A\nB", text: "## Inner\r\n```\ncode" }, { title: "C", text: "x" }]);
  assert.deepEqual(outline(spec), [["a-b", "### Inner\n```\ncode\n```"], ["c", "x"]]);
});

Deno.test("chunks have at most 1,500 characters, distinct ids, and between them all of the text", async () => {
  const piece = fc.tuple(fc.constantFrom("word ", "😀", "x", "Sentence. ", "line\n", "\n\n"), fc.nat(900))
    .map(([text, times]) => text.repeat(times));
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const text = pieces.join("");
      const chunks = parseSpec(renderSpec("T", [{ title: "A", text }]));
      assert.ok(chunks.every((chunk) => chunk.text.length <= 1500 && chunk.text.isWellFormed()));
      assert.equal(new Set(chunks.map(({ id }) => id)).size, chunks.length);
      assert.equal(chunks.map((chunk) => chunk.text).join("").replace(/\s/g, ""), text.replace(/\s/g, ""));
    }),
    { seed: 1 },
  );
});

Deno.test("revising one part of a long section keeps its other parts", () => {
  const [first, second, revised] = ["a", "b", "c"].map((letter) => letter.repeat(1000));
  const spec = `# T\n\n## Long\n\n${first}\n\n${second}\n\n## After\nKept   as is\n`;
  const edited = replaceChunk(spec, parseSpec(spec)[0], [{ title: "Long", text: revised }, {
    title: "New",
    text: "n",
  }]);
  assert.equal(edited, `# T\n\n## Long\n\n${revised}\n\n${second}\n\n## New\n\nn\n\n## After\nKept   as is\n`);
});

Deno.test("ids stay distinct when a title is another's numbered id", () => {
  const spec = ["A", "A 3", "A", "A", "A 2", "A", "A 2"].map((title) => `## ${title}\n`).join("");
  assert.deepEqual(parseSpec(spec).map(({ id }) => id), ["a", "a-3", "a-2", "a-4", "a-2-2", "a-5", "a-2-3"]);
});

Deno.test("the first section with the same title and text is found, space at the end of a line aside", () => {
  const sections = [{ title: "AB", text: "C" }, { title: "A", text: "B \nC" }, { title: "A", text: "B\nC" }];
  const find = finderIn(sections);
  assert.equal(find({ title: "A", text: "B\nC\t" }), sections[1]);
  assert.equal(find({ title: "A", text: "BC" }), undefined);
});

Deno.test("checking a long spec's approvals reads each chunk a few times, not once for every other chunk", () => {
  const parts = 500;
  let reads = 0;
  const sections = () =>
    Array.from({ length: parts }, (_, number) => ({
      title: "One long section",
      get text() {
        reads++;
        return `Part ${number}`;
      },
    }));
  const project = { chunks: sections(), state: { phase: "EXECUTE", plan: {}, approved_chunks: sections() } };
  assert.equal(impliedPhase(project), "EXECUTE");
  project.state.approved_chunks.pop();
  assert.deepEqual(openChunks(project).map(({ text }) => text), ["Part 499"]);
  assert.ok(reads < 10 * parts, `${reads} reads`);
});

import { parseAdr } from "../../src/decision_state/adr/parse.ts";
import { readOutput } from "../../src/manifestation/proof/runners/mod.ts";
import { assert } from "../support/assert.ts";

Deno.test("a runner's counts are never negative, and can always be stored", () => {
  assert.equal(readOutput("Tests run: 3, Failures: 9, Errors: 0, Skipped: 1\n", []).results.counts.passed, 0);
  assert.ok(Number.isFinite(readOutput(`ok | ${"9".repeat(400)} passed\n`, []).results.counts.total));
});

Deno.test("a decision record with a megabyte of one piece is read, and keeps its whole text", () => {
  // In quadratic time, each of these would take hours.
  for (const [before, piece] of [["Status: a", "*"], ["Status: superseded by ", "-000"], ["", "<!--"]]) {
    const line = `${before}${piece.repeat(1e6 / piece.length)}x`;
    const { title, text } = parseAdr(`# Tides\n\n${line}\n`, "0001-tides");
    assert.ok(title === "Tides" && text === line, piece);
  }
});

Deno.test("an AsciiDoc table with no cell on its first line is read", () => {
  for (
    const table of ["[format=csv]\n|===\nport,depth\n|===", "|===\nloose\n\n|port |depth\n|===", "|===\nport depth"]
  ) {
    assert.match(parseAdr(`= Tides\n\n${table}\n`, "0001-tides", "asciidoc").text, /port.*depth/);
  }
});

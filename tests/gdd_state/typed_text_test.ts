import * as fc from "fast-check";
import { parse } from "yaml";
import { MUST_HAVES } from "../../src/gdd_state/document/entries.ts";
import { toDocument } from "../../src/gdd_state/document/frame.ts";
import { readFrontmatter, setValue } from "../../src/gdd_state/document/key_values.ts";
import { SourceText } from "../../src/gdd_state/document/source_text.ts";
import { cleanText, isName } from "../../src/gdd_state/text_rules.ts";
import { assert } from "../support/assert.ts";

// deno-fmt-ignore
const ENDINGS = {
  fail: [
    "| status: Failed", "| status: fail (3:1 only)", "| status: __fail__", "| **Status:** `FAILING`", "|status=fail.",
    "| status: ❌", "| status: not met", "| status: fail | owner: ops", "| status: fail (passes on desktop)",
    "| failed at 3:1", "(failed)", "[FAIL]", "- **failed**", "— status: fail, see the audit", "❌",
    "| failing", "| status - failed", "| Status FAIL", "| result: fail", "| ❌ fail", "| `fail`", "| not met |", "**FAIL**",
    "(failed: only 3:1)", "- fail (contrast is 3:1)", "-> failed", "❌ failed", "(status = failing)",
  ],
  pass: ["| status: passed", "| status: ✅ PASS", "| status: done (see the audit)", "| status: OK"],
  pending: ["", "| status: pending (failed last time)", "| status: in_progress", "| status: TODO", "| status: not tested"],
  unclear: [
    "| status:", "| status: blocked", "| status: pass?", "| status: pass/fail", "| status: fail -> pass",
    "| status: ~~fail~~", "| status: not passed", "| status: partial pass", "| status: pass (fails on mobile)",
    "| status: pass, except in dark mode", "| status: pass ❌", "| status: fehlgeschlagen", "| status - blocked",
    "| status: pass-ish", "| status: pass (mostly)", "| status: done, broken in Safari",
  ],
};

Deno.test("a must-have's status is read as people type it, or else is unclear", () => {
  for (const [status, endings] of Object.entries(ENDINGS)) {
    for (const ending of endings) {
      assert.deepEqual(MUST_HAVES.read(`M-1: Contrast ${ending}`), { id: "M-1", text: "Contrast", status }, ending);
    }
  }
  for (const id of ["**M-1**:", "- **M-1:**", "1. M-1:", "- [x] M-1:"]) {
    assert.deepEqual(MUST_HAVES.read(`${id} Contrast | status: fail`), { id: "M-1", text: "Contrast", status: "fail" });
  }
  for (
    const text of [
      "Retries a failed upload",
      "Shows the order status: shipped",
      "Has a boarding-pass",
      "a | b",
      "Has a name | status column",
      "Lists states (pending, paid)",
      "Uploads (failed ones too) are listed",
      "Checkout - pass the cart on",
      "Shows the list (pending orders first)",
    ]
  ) {
    assert.deepEqual(MUST_HAVES.read(`M-1: ${text}`), { id: "M-1", text, status: "pending" });
  }
});

Deno.test("any key and value that is written reads back the same, as YAML too", async () => {
  const pieces = [..."@\"'\\:#-?[]{}&*!|>%`~,.+_ \t1e", ": ", " #", "true", "No", "null", "0x1F", "é", "<<", "---"];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((parts) => cleanText(parts.join("")));
  const file = "---\nlist:\n  - a\n  # kept\n  - b\nnotes: |\n  one\n\n  two\nlast: z\n---\n<position>\n</position>\n";
  const blank = toDocument(SourceText.from(new TextEncoder().encode(file)));
  const key = fc.oneof(text.filter(isName), fc.constantFrom("list", "notes"));
  const value = fc.oneof({ arbitrary: text, weight: 8 }, fc.integer(), fc.boolean());
  await fc.assert(
    fc.property(key, value, (key, value) => {
      fc.pre(key !== "list" || value !== "");
      fc.pre(key !== "notes" || value !== "|");
      const edited = setValue(blank, "frontmatter", key, value);
      assert.equal(readFrontmatter(edited)[key], String(value));
      const yaml = edited.source.textBetween(1, edited.spans.get("frontmatter").close);
      for (const version of ["1.1", "1.2"]) {
        const expected = { list: ["a", "b"], notes: "one\n\ntwo\n", last: "z", [key]: value };
        assert.deepEqual(parse(yaml, { version }), expected, yaml);
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});

import { errorExcerpt, judgeRed } from "../../../../src/manifestation/proof/mod.ts";
import { readOutput } from "../../../../src/manifestation/proof/runners/mod.ts";
import { plainText } from "../../../../src/manifestation/workspace/mod.ts";
import { expect, expectSame } from "../../expect.ts";
import type { Random } from "../../random.ts";
import type { Target } from "../fuzz_target.ts";

const SAMPLES = [
  "TAP version 13\nok 1 - adds\nnot ok 2 - carries\n  operator: equal\nok 3 # SKIP\n1..3\n# tests 3\n# pass 1\n# fail 1\n# skipped 1\n",
  "▶ sums\n  ✔ adds (1.2ms)\n  ✖ carries (0.4ms)\nℹ tests 2\nℹ pass 1\nℹ fail 1\nAssertionError [ERR_ASSERTION]\n",
  "adds ... ok (2ms)\ncarries ... FAILED (1ms)\n\nFAILED | 1 passed | 1 failed (9ms)\n",
  "  ✓ adds (3 ms)\n  ✕ carries\n    expect(received).toBe(expected)\nTests:       1 failed, 1 passed, 2 total\n",
  " ✓ sum.test.ts > adds 1ms\n × sum.test.ts > carries\n      Tests  1 failed | 1 passed (2)\n",
  "t.py::test_add PASSED\nE   assert 1 == 2\nFAILED t.py::test_carry[a] - assert\n=== 1 failed, 1 passed in 0.02s ===\n",
  "test_add (t.Sums) ... ok\nFAIL: test_carry (t.Sums)\nRan 3 tests in 0.001s\n\nFAILED (failures=1, skipped=1)\n",
  "  File \"sum_test.py\", line 3\n    def f(\nSyntaxError: invalid syntax\nModuleNotFoundError: No module named 'sums'\n",
  "=== RUN   TestAdd\n--- PASS: TestAdd (0.00s)\n--- FAIL: TestCarry (0.00s)\nFAIL\texample/sums\t0.002s\n",
  "test adds ... ok\ntest carries ... FAILED\ntest result: FAILED. 1 passed; 1 failed; 0 ignored\n",
  "  2 passing (4ms)\n  1 failing\n[INFO] Tests run: 3, Failures: 1, Errors: 0, Skipped: 1\n[   2 tests successful   ]\n",
  '<testsuite><testcase name="adds"/><testcase name="carries"><failure message="x"/></testcase></testsuite>\n',
  "# manifestation-test-file: a.test.js\n# Subtest: sums\n    # Subtest: adds\n    not ok 1 - adds\n      ---\n      ...\n    1..1\nnot ok 1 - sums\n1..1\n",
  "web:test: a.test.js:\nweb:test: (pass) adds [1ms]\nweb:test: (fail) carries\nweb:test:  1 fail\nweb:test: Ran 2 tests across 1 file.\n",
  '{"Action":"output","Package":"m","Output":"--- FAIL: TestA (0.00s)\\n"}\n{"Action":"output","Package":"m","Output":"FAIL\\tm\\t0.1s\\n"}\n',
  "=== short test summary info ===\nPASSED t.py::a\nSUBFAILED(i=1) t.py::b - x\nERROR u.py\n1 failed, 2 passed, 1 error in 0.1s\n",
  "        FAIL [ 0.1s] (1/2) m::t adds\n     Summary [ 0.1s] 1/2 tests run: 0 passed, 1 failed, 0 skipped\n",
  "  ✔ adds\n  ✘ [fail]: carries\n  1 test failed\nRunning 2 tests using 1 worker\n  1 failed\n    a.spec.js:1:1 › b\n",
  "2 examples, 1 failure\nrspec ./a_spec.rb:4 # adds\n2 runs, 2 assertions, 1 failures, 0 errors, 0 skips\nTests: 2, Assertions: 2, Failures: 1.\n",
];

export const runnerOutput: Target = {
  name: "test-runner output",
  inputs: 180_000,
  samples: SAMPLES,
  tokens: [
    "ok ",
    "not ok ",
    "1..",
    "9",
    "999",
    " passed",
    " failed",
    ", ",
    "::",
    " ... ",
    "<testcase ",
    "<failure",
    "expect(",
    "assertion ",
  ],
  check(input: string, random: Random): boolean {
    const { output, results } = readOutput(plainText(input), []);
    const code = random.pick([0, 1, 1, 2, 127, 137]);
    const verdict = judgeRed({
      command: "sh sum_test.py",
      commit: "",
      durationMs: 0,
      created: [],
      modified: [],
      code,
      timedOut: false,
      output,
      results,
    }, [
      "sum_test.py",
    ]);
    expect(code !== 0 || "problem" in verdict, "A command that passed counts as RED");
    expect(errorExcerpt({ output }, 200).length <= 200, "An excerpt is longer than was asked");
    if (!results) return false;
    for (const outcome of ["passed", "failed", "skipped"] as const) {
      expect(results[outcome].length <= results.counts[outcome], "More tests are named than counted");
    }
    const { total, passed, failed, skipped } = results.counts;
    expect([passed, failed, skipped].every((amount) => amount >= 0), "A count is below zero");
    expect(total >= Math.max(passed, failed, skipped), "The total is less than one of its parts");
    expect(Number.isFinite(total), "The counts cannot be stored");
    if (random.oneIn(4) && !input.includes("\r")) {
      expectSame(
        readOutput(plainText(input.replaceAll("\n", "\r\n")), []).results,
        results,
        "It reads differently with CRLF",
      );
    }
    return true;
  },
};

import * as fc from "fast-check";
import { runCommand } from "../../src/shared/process/run_command.ts";
import { shellLine, shellWords } from "../../src/shared/process/shell_words.ts";
import { assert } from "../support/assert.ts";

Deno.test("a shell reads awkward words back exactly", async () => {
  const words = ["a b", "it's", '"', "$HOME", "`id`", "*", "~", "", "a\\b", "x=y", "#", "line\nbreak", "é"];
  const { stdout } = await runCommand("sh", ["-c", `printf '%s\\0' ${shellLine(words)}`]);
  assert.deepEqual(stdout.split("\0").slice(0, -1), words);
});

Deno.test("shellWords undoes shellLine, and refuses a line that does more than name words", async () => {
  await fc.assert(
    fc.property(fc.array(fc.string()), (words) => assert.deepEqual(shellWords(shellLine(words)), [...words])),
    {
      seed: 3,
    },
  );
  for (const line of ["a | b", "$X brief", '"a" b', "'open"]) assert.equal(shellWords(line), undefined);
});

import { ROOT } from "../../support/build.ts";
import { assert } from "../../support/assert.ts";
import { FLAVOUR, outsideTool } from "../../support/project.ts";

const ignore = !await outsideTool("compiled binaries", () => FLAVOUR === "binary" || undefined);

async function stress(...args: string[]) {
  const command = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "tests/campaign/main.ts", "--quick", ...args],
    cwd: ROOT,
  });
  const { code, stdout, stderr } = await command.output();
  return { code, output: new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr) };
}

Deno.test("a slice of every part of the fault campaign finds nothing", { ignore }, async () => {
  // Other tests are running the binaries in dist/.
  const { code, output } = await stress("--no-build");
  assert.equal(code, 0, output);
  assert.match(
    output,
    /^PASSED: [1-9]\S* acknowledged writes, [1-9]\S* kills, [1-9]\S* injected faults, [1-9]\S* fuzz/m,
  );
});

for (
  const [safeguard, args, loss] of [
    ["lock", ["model", "--filter=gdd-state"], /acknowledged writes are lost|no order of the calls/],
    [
      "fsync",
      ["faults", "--filter=gdd-state add-decision"],
      /acknowledged, then lost to a power cut/,
    ],
    ["rename", ["faults", "--filter=gdd-state add-decision"], /a crash at step .*: the next call fails/],
  ]
) {
  Deno.test(`the campaign fails when the ${safeguard} is taken out`, { ignore }, async () => {
    const { code, output } = await stress("--without", safeguard, ...args);
    assert.equal(code, 1, output);
    assert.match(output, loss);
  });
}

import { closeAndIdentify, findingPipes } from "../../src/gsd_workflow/relay/shortcut/server_pipes.ts";
import { assert } from "../support/assert.ts";

Deno.test("a child's pipes are told apart by what they are, not by their order", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  const [child, pipes] = findingPipes(() =>
    new Deno.Command("cat", { stdin: "piped", stdout: "piped", stderr: "piped" }).spawn()
  );
  const theirs = [0, 1, 2].map((descriptor) => Deno.readLinkSync(`/proc/${child.pid}/fd/${descriptor}`));
  const stderr = closeAndIdentify(child.stderr, pipes!.outputs);
  const stdout = closeAndIdentify(child.stdout, pipes!.outputs.toReversed());
  await child.stdin.close();
  await child.status;
  assert.deepEqual([pipes!.stdin.name, stdout?.name, stderr?.name], theirs);
});

import * as fc from "fast-check";
import { findBash } from "../../../src/shared/process/bash.ts";
import { BoundedOutput } from "../../../src/shared/process/bounded_output.ts";
import { startChild } from "../../../src/shared/process/child.ts";
import {
  elapsedSeconds,
  isStillRunning,
  killIdentified,
  ownIdentity,
} from "../../../src/shared/process/process_identity.ts";
import { runCommand, type RunOptions } from "../../../src/shared/process/run_command.ts";
import { which } from "../../../src/shared/process/which.ts";
import { assert } from "../../support/assert.ts";
import { isRunning } from "../../support/manifestation.ts";
import { eventually, projectTest } from "../../support/project.ts";

const bash = (script: string, options?: RunOptions) => runCommand(findBash(), ["-c", script], options);

Deno.test("a command gets its input and only the given environment, and its streams and exit code come back", async () => {
  const result = await bash('read -r line; echo "$line $ONLY$HOME"; echo oops >&2; exit 3', {
    input: "héllo\n",
    env: { ONLY: "this" },
  });
  assert.deepEqual(result, { code: 3, ending: "exited", stdout: "héllo this\n", stderr: "oops\n", truncated: false });
});

Deno.test("a command that ignores a large input, or passes its time limit, still ends", async () => {
  assert.equal((await bash("true", { input: "x".repeat(1_000_000) })).code, 0);
  assert.equal((await bash("sleep 600", { timeoutMs: 20 })).ending, "timed_out");
  await assert.rejects(runCommand("no-such-program", []), { code: "COMMAND_NOT_FOUND" });
});

projectTest("cancelling kills children, orphans and those in a group of their own", async (project) => {
  const control = new AbortController();
  const script =
    "sleep 600 & echo $! > pids; (sleep 600 & echo $! >> pids); set -m; sleep 600 & echo $! >> pids; touch ready; wait";
  const running = bash(script, { cwd: project.root, signal: control.signal });
  await eventually("the children", () => project.exists("ready"));
  const pids = project.read("pids").trim().split("\n").map(Number);
  assert.equal(pids.filter(isRunning).length, 3);
  control.abort();
  assert.equal((await running).ending, "cancelled");
  await eventually("them to go", () => !pids.some(isRunning));
});

Deno.test("a background job does not outlive its command", async () => {
  const { stdout } = await bash("sleep 600 & echo $!");
  await eventually("it to go", () => !isRunning(Number(stdout)));
});

projectTest("stop gives a child its signal first", async (project) => {
  const script = "trap 'exit 7' INT; touch ready; sleep 600 & wait";
  const child = startChild("bash", ["-c", script], { cwd: project.root, stdout: "null", stderr: "null" });
  await eventually("the trap", () => project.exists("ready"));
  await child.stop({ signal: "SIGINT", graceMs: 60_000 });
  assert.equal((await child.exited).code, 7);
});

Deno.test("a marked process is killed, and a later owner of its pid is not", async () => {
  const child = startChild("sleep", ["600"], { stdout: "null", stderr: "null" });
  const mark = { pid: child.process.pid, started: Date.now() };
  const stranger = { ...mark, started: mark.started - 60_000 };
  killIdentified(stranger, 600_000);
  assert.deepEqual([await isStillRunning(mark), await isStillRunning(stranger), await isStillRunning(ownIdentity())], [
    true,
    false,
    true,
  ]);
  killIdentified(mark, 600_000);
  await child.exited;
  assert.equal(await isStillRunning(mark), false);
  assert.deepEqual(["07", "01:07", "2-03:01:07"].map(elapsedSeconds), [7, 67, 183_667]);
});

Deno.test("bounded output keeps the whole words of the start and the end, however the stream is cut", async () => {
  await fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[a-c ]{0,30}$/)), (chunks) => {
      const output = new BoundedOutput(20);
      for (const chunk of chunks) output.add(new TextEncoder().encode(chunk));
      const all = chunks.join("");
      const [head, tail] = [all.slice(0, 10).replace(/\w+$/, ""), all.slice(-10).replace(/^\w+/, "")];
      const cut = `${head}\n[… ${all.length - head.length - tail.length} bytes left out …]\n${tail}`;
      assert.equal(output.text(), all.length <= 20 ? all : cut);
    }),
    { seed: 1 },
  );
});

projectTest("which never looks in the current folder, and a missing bash is named", (project) => {
  project.write("tool", "");
  Deno.chmodSync(project.path("tool"), 0o755);
  assert.equal(which("tool", { PATH: ".:" }, project.root), undefined);
  assert.equal(which("./tool", {}, project.root), project.path("tool"));
  assert.throws(() => findBash({ PATH: project.root }), { code: "SHELL_NOT_FOUND" });
});

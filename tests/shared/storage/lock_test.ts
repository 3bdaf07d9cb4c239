import { acquireLock, withLock } from "../../../src/shared/storage/lock.ts";
import { sleep } from "../../../src/shared/time.ts";
import { assert } from "../../support/assert.ts";
import { projectTest } from "../../support/project.ts";

/** Another process that holds the lock until it is killed. */
async function holder(path) {
  const code = `const file = Deno.openSync(Deno.args[0], { create: true, write: true });
    file.lockSync(true); console.log("held"); setInterval(() => file, 1000);`;
  const child = new Deno.Command(Deno.execPath(), { args: ["eval", "--no-config", code, path], stdout: "piped" })
    .spawn();
  for await (const _ of child.stdout) break;
  return child;
}

projectTest("callers in one process take turns, in order, even when one throws", async (project) => {
  const order = [];
  await Promise.allSettled(Array.from({ length: 60 }, (_, n) =>
    withLock(project.path("new/lock"), async () => {
      order.push(n);
      await sleep(0);
      order.push(n);
      if (n % 7 === 0) throw new Error("failed");
    })));
  assert.deepEqual(order, Array.from({ length: 120 }, (_, n) => n >> 1));
});

projectTest("a live holder makes a waiter time out, and a killed one frees the lock", async (project) => {
  const child = await holder(project.path("lock"));
  const work = () => assert.fail("entered a held lock");
  await assert.rejects(withLock(project.path("lock"), work, { timeoutMs: 50 }), { code: "LOCK_TIMEOUT" });
  child.kill("SIGKILL");
  await child.status;
  assert.equal(await withLock(project.path("lock"), () => "entered"), "entered");
});

projectTest("a waiter whose lock file was deleted queues again on its successor", async (project) => {
  const first = await holder(project.path("lock"));
  const waiting = acquireLock(project.path("lock"), { timeoutMs: 1500 });
  await sleep(0);
  Deno.removeSync(project.path("lock"));
  const second = await holder(project.path("lock"));
  first.kill("SIGKILL");
  assert.equal(await waiting, undefined);
  second.kill("SIGKILL");
  await Promise.all([first.status, second.status, withLock(project.path("lock"), () => {})]);
}, { ignore: Deno.build.os === "windows" });

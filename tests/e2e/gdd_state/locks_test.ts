import { assert } from "../../support/assert.ts";
import { deadPid, LOCK, lockHeldBy, SAMPLE, serveState, STATE } from "../../support/gdd_state.ts";
import { eventually, projectTest } from "../../support/project.ts";

projectTest("an empty or garbage lock expires, and so does one that is old or whose owner is dead", async (project) => {
  const server = await serveState(project);
  const longAgo = new Date(Date.now() - 120_000);
  const locks = [
    ["", undefined],
    ["{not json", longAgo],
    [lockHeldBy(await deadPid()), undefined],
    [lockHeldBy(Deno.pid, { acquired_at: longAgo.toISOString() }), undefined],
    [lockHeldBy(Deno.pid, { acquired_at: "soon", host: "other" }), undefined],
    [lockHeldBy(Deno.pid, { acquired_at: "2999-01-01T00:00:00.000Z" }), longAgo],
  ];
  for (const [contents, modified] of locks) {
    project.write(LOCK, contents);
    if (modified) Deno.utimeSync(project.path(LOCK), modified, modified);
    await server.data("checkpoint");
    assert.equal(project.exists(LOCK), false);
  }
});

projectTest("a live lock is waited for, then reported, and never removed", async (project) => {
  const dead = await deadPid();
  const cases = [
    ["live", "STATE.md.lock", lockHeldBy(Deno.pid)],
    ["remote", "STATE.md.lock", lockHeldBy(dead, { host: "other" })],
    ["database", "state.sqlite.lock", lockHeldBy(Deno.pid)],
  ];
  await Promise.all(cases.map(async ([cwd, name, contents]) => {
    project.write(`${cwd}/${STATE}`, SAMPLE);
    project.write(`${cwd}/.design/state.sqlite`, "");
    project.write(`${cwd}/.design/${name}`, contents);
    const server = await project.connect("gdd-state", { cwd, env: { PATH: "" } });
    await server.data("get");
    const { code, kind, context } = await server.error("checkpoint");
    assert.deepEqual([code, kind, context.lockContents], ["LOCK_ACQUISITION", "state_conflict", contents]);
    assert.equal(context.lockPath, project.path(cwd, ".design", name));
    assert.ok(context.waitedMs >= 5000);
    assert.deepEqual([project.read(`${cwd}/${STATE}`), project.read(`${cwd}/.design/${name}`)], [SAMPLE, contents]);

    const waiting = server.data("checkpoint");
    Deno.removeSync(context.lockPath);
    await waiting;
  }));
});

projectTest("what a hook appends without the lock is never lost", async (project) => {
  const server = await serveState(project);
  let done = false;
  let count = 0;
  const owed = [];
  const writes = Promise.all(Array.from({ length: 40 }, (_, n) => server.data("add_decision", { text: `d${n}` })))
    .finally(() => done = true);
  await eventually("the writes", () => {
    const line = `hook ${count++}`;
    using file = Deno.openSync(project.path(STATE), { append: true });
    file.writeSync(new TextEncoder().encode(`${line}\n`));
    // A hook that is held up between opening and writing may write to a file that nobody has any more.
    if (file.statSync().nlink !== 0) owed.push(line);
    return done;
  });
  await writes;
  assert.deepEqual(project.read(STATE).match(/^hook \d+$/gm).filter((line) => owed.includes(line)).sort(), owed.sort());
  assert.equal((await server.data("get")).state.decisions.length, 42);
});

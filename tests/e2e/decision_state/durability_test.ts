import { assert } from "../../support/assert.ts";
import { NAME, snapshot, STATE } from "../../support/decision_state.ts";
import { projectTest } from "../../support/project.ts";

projectTest("8 processes that each send 25 decisions and 25 appends at once lose none", async (project) => {
  const servers = await Promise.all(Array.from({ length: 8 }, () => project.connect(NAME)));
  const names = servers.map((_, process) => Array.from({ length: 25 }, (_, n) => `p${process}-${n}`));
  await Promise.all(servers.flatMap((server, process) =>
    names[process].flatMap((name) => [
      server.data("record_decision", { title: name, decision: "Keep it" }),
      server.data("update_state", { append: { facts: name } }),
    ])
  ));
  const { facts } = JSON.parse(project.read(STATE));
  names.forEach((sent, process) => assert.deepEqual(facts.filter((fact) => fact.startsWith(`p${process}-`)), sent));
  for (const server of servers) {
    assert.partialDeepStrictEqual((await server.data("get_state")).counts, {
      decisions: 200,
      updates: 200,
      sessions: 1,
    });
  }
  assert.equal(project.readJsonLines(".claude-state/.local/events.jsonl").length, 401);
});

projectTest(
  "after kill -9, a decision, its evidence, its brief and its session entry are all there or all absent",
  async (project) => {
    await project.git("init", "--quiet");
    const acknowledged = [];
    let server = await project.connect(NAME);
    for (let round = 0; round < 8; round++) {
      const calls = Array.from(
        { length: 12 },
        (_, n) =>
          server.data("record_decision", { title: `R${round} ${n}`, decision: "Keep it", evidence: "Seen" })
            .then(({ id }) => acknowledged.push(id), () => {}),
      );
      await calls[0];
      // Aim at the moment between the first rename and the commit; a miss is still a kill at some other moment.
      for (const end = performance.now() + 200; performance.now() < end;) {
        if (project.exists(".claude-state/.local/journal.json") && !project.exists(".claude-state/.local/0.tmp")) {
          break;
        }
      }
      await server.kill();
      await Promise.all(calls);

      server = await project.connect(NAME);
      const { session } = await server.data("get_session");
      const files = snapshot(project);
      const inFolder = (name) => Object.keys(files).filter((path) => path.includes(`/${name}/`));
      const decisions = inFolder("decisions").map((path) => JSON.parse(files[path]));
      for (const id of acknowledged) assert.ok(decisions.some((decision) => decision.id === id));
      assert.deepEqual(inFolder("briefs").sort(), decisions.map(({ id }) => `.claude-state/briefs/${id}.md`).sort());
      assert.deepEqual(
        inFolder("evidence").sort(),
        decisions.map(({ evidence_ids }) => `.claude-state/evidence/${evidence_ids}.json`).sort(),
      );
      assert.equal(session.records.length + (session.omitted ?? 0), 2 * decisions.length);
    }
    // The random end of an id may spell any word.
    const seen = (await project.git("status", "--porcelain", "-uall")).replace(/-\w{6}\.(json|md)$/gm, "");
    assert.doesNotMatch(seen, /\.local|\.tmp|lock|cache/);
  },
);

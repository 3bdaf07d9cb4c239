import { assert } from "../../support/assert.ts";
import { cli, NAME, warningsOf } from "../../support/decision_state.ts";
import { projectTest } from "../../support/project.ts";

const adr = (title, status) => `# ${title}\n\n## Status\n\n${status}\n\n## Decision\n\nCache prices for a day.\n`;

projectTest(
  "an imported record is stale while its file is changed, moved or gone, and a new file is named",
  async (project) => {
    const [path, moved] = ["adr/0001-cache.md", "docs/0001-cache.md"];
    project.write(path, adr("Cache prices", "Proposed"));
    await cli(project, "import-adr", "adr");
    const server = await project.connect(NAME);
    const context = () => server.data("get_task_context", { task: "Cache prices" });
    const match = async () => (await context()).matches[0];
    const strict = async () => (await project.run(NAME, ["check", "--strict"])).code;
    const { id } = await match();
    await server.data("revise_decision", { id, status: "accepted", applies_when: "old prices show" });
    assert.deepEqual([(await match()).stale, await strict()], [undefined, 0]);

    project.write(path, adr("Cache prices", "Rejected"));
    assert.match(warningsOf(await server.data("revise_decision", { id, reconfirm: true })), /stays stale/);
    assert.deepEqual([(await match()).stale, await strict()], [[{ path, reason: "changed" }], 1]);
    assert.match(warningsOf(await context()), /import-adr/);
    const { candidates } = await server.data("get_task_context", { task: "Something else" });
    assert.deepEqual(candidates, [`${id.slice(-6)}: Cache prices (stale)`]);
    await cli(project, "import-adr", "adr");
    const { record } = await server.data("search_state", { id });
    assert.deepEqual([record.status, record.applies_when, record.stale], ["rejected", ["old prices show"], undefined]);

    await server.data("revise_decision", { id, status: "accepted" });
    project.write(moved, project.read(path));
    Deno.removeSync(project.path(path));
    assert.deepEqual((await match()).stale, [{ path, reason: "moved", moved_to: moved }]);
    Deno.removeSync(project.path(moved));
    assert.deepEqual((await match()).stale, [{ path, reason: "missing" }]);
    await cli(project, "revise-decision", "--reconfirm", "--id", id);
    assert.equal(await strict(), 0);

    project.write("adr/0002-queue.md", adr("Queue", "Accepted"));
    assert.deepEqual((await cli(project, "check")).data.findings.map(({ kind }) => kind), ["unimported"]);
    assert.match((await project.run("throughline", ["brief"])).stdout, /not imported[^]*0002-queue.md/);
  },
);

projectTest("importing again keeps the files that a revision has set", async (project) => {
  const text = adr("Cache prices", "Accepted");
  project.write("adr/0001-cache.md", text);
  project.write("pay/notes.txt", "x");
  await cli(project, "import-adr", "adr");
  const [{ id }] = (await cli(project, "search-state")).data.results;
  await cli(project, "revise-decision", "--id", id, "--files", "prices/");
  project.write("adr/0001-cache.md", `${text}\nSee pay/notes.txt.\n`);
  assert.equal((await cli(project, "import-adr", "adr")).data.updated, 1);
  assert.deepEqual((await cli(project, "search-state", "--id", id)).data.record.files, ["prices/"]);
});

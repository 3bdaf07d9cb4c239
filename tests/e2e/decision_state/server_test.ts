import { executableNamed } from "../../support/build.ts";
import { assert } from "../../support/assert.ts";
import { cli, idsOf, NAME, putRecord, snapshot, STATE, warningsOf } from "../../support/decision_state.ts";
import { eventually, projectTest } from "../../support/project.ts";

const DECISION = { title: "Cache tide tables", decision: "Keep one day in memory" };

projectTest("the ten tools are listed in under 8,000 bytes, and reading creates nothing", async (project) => {
  const server = await project.connect(NAME);
  const { result } = await server.request("tools/list");
  assert.deepEqual(
    result.tools.map(({ name }) => name),
    ("get_state update_state record_evidence record_decision get_task_context search_state get_session " +
      "reflect_outcome revise_decision forget")
      .split(" "),
  );
  assert.ok(new TextEncoder().encode(JSON.stringify(result)).length < 8000);
  for (const name of ["get_state", "get_session", "search_state"]) await server.data(name);
  await server.data("get_task_context", { task: "Anything" });
  assert.equal((await server.close()).code, 0);
  assert.ok(!project.exists(".claude-state"));
  assert.doesNotMatch(executableNamed(NAME).permissions.join(), /allow-(net|run|ffi|all)/);
});

projectTest("the state folder is the option, the variable, the nearest one or the repository's", async (project) => {
  await project.git("init", "--quiet");
  project.write("app/deep/file.ts", "x");
  const folder = async (args, env) =>
    (await (await project.connect(NAME, { args, env, cwd: "app/deep" })).data("get_state")).state_dir;
  const env = { DECISION_STATE_DIR: "by-variable" };
  assert.equal(await folder(["--state-dir", "by-option"], env), project.path("app/deep/by-option"));
  assert.equal(await folder([], env), project.path("app/deep/by-variable"));
  project.write("../.claude-state/state.json", "{}");
  assert.equal(await folder(), project.path(".claude-state"));
  project.write("app/.claude-state/state.json", "{}");
  const server = await project.connect(NAME, { cwd: "app/deep" });
  const { brief_path } = await server.data("record_decision", {
    ...DECISION,
    evidence_context: { sources: "file.ts" },
  });
  assert.match(brief_path, /^app\/\.claude-state\/briefs\//);
  assert.match(project.read(brief_path), /`app\/deep\/file\.ts`/);

  for (const options of [{ cwd: "../home" }, { env: { DECISION_STATE_DIR: "${PROJECT}/state" } }]) {
    Deno.removeSync(project.path(options.cwd ? "../.claude-state" : "app"), { recursive: true });
    assert.equal(
      (await (await project.connect(NAME, options)).error("record_decision", DECISION)).code,
      "UNSAFE_STATE_FOLDER",
    );
  }
});

projectTest(
  "another process's write shows on the next call, and an edit or a branch switch soon after",
  async (project) => {
    await project.git("init", "--quiet");
    await project.git("commit", "--allow-empty", "-qm", "Start");
    const [reader, writer] = await Promise.all([project.connect(NAME), project.connect(NAME)]);
    const found = async (query) => (await reader.data("search_state", { query, types: "decision" })).total;
    let id;
    for (let count = 0; count < 10; count++) {
      assert.equal(await found("tide"), count);
      ({ id } = await writer.data("record_decision", { ...DECISION, context: String(count) }));
    }
    const file = `.claude-state/decisions/${id}.json`;
    const editInPlace = async (from, to) => {
      await found(from);
      project.write(file, project.read(file).replace(from, to));
      // Well short of the periodic look at every file, so that only the watch can pass this.
      const deadline = Date.now() + 30_000;
      await eventually("the edit", () => found(to));
      assert.ok(Date.now() < deadline);
    };
    await editInPlace("memory", "walrus");

    await project.git("switch", "-qc", "work");
    await project.git("add", ".");
    await project.git("commit", "-qm", "Decide");
    await project.git("switch", "-q", "main");
    assert.equal(await found("tide"), 0);
    await project.git("switch", "-q", "work");
    assert.equal(await found("tide"), 10);
    await editInPlace("walrus", "gannet");
  },
);

projectTest("the cache changes no answer, whether it is outdated, damaged or deleted", async (project) => {
  const CACHE = ".claude-state/.local/catalog.cache";
  for (let n = 0; n < 60; n++) {
    putRecord(project, `decisions/d${n}`, {
      title: `Harbour ${n}`,
      decision: "tide ".repeat(n % 7) + "chart ".repeat(n % 5),
    });
  }
  const ask = async () => (await cli(project, "search-state", "--query", "tide chrat harbour", "--limit", "60")).data;
  await ask();
  assert.ok(project.exists(CACHE));
  putRecord(project, "decisions/d6", { title: "Rewritten", decision: "chart" });
  Deno.removeSync(project.path(".claude-state/decisions/d13.json"));
  const expected = await ask();
  assert.equal(expected.total, 59);

  const bytes = Deno.readFileSync(project.path(CACHE));
  bytes[bytes.length - 3] ^= 1;
  project.write(CACHE, bytes);
  assert.deepEqual(await ask(), expected);
  assert.deepEqual(await ask(), expected);

  const server = await project.connect(NAME);
  await server.data("record_decision", DECISION);
  Deno.removeSync(project.path(".claude-state/.local"), { recursive: true });
  await cli(project, "record-decision", "--title", "Tide", "--decision", "More");
  assert.equal((await server.data("get_state")).counts.decisions, 61);
});

projectTest("a broken, conflicted or newer file is named and left alone while the rest load", async (project) => {
  const faulty = {
    "decisions/broken.json": '{"title": "Tide',
    "evidence/conflicted.json": '{\n<<<<<<< HEAD\n"a": 1\n=======\n"a": 2\n>>>>>>> b\n}\n',
    "reflections/newer.json": '{"format": 2, "summary": "Tide"}',
    "state.json": '{"format": 2}',
  };
  for (const [file, text] of Object.entries(faulty)) project.write(`.claude-state/${file}`, text);
  project.write(".claude-state/decisions/by-hand.json", '\ufeff{\r\n"title": "Tide by hand", "own_key": [1]\r\n}\r\n');
  project.write("../outside.json", '{"title": "Tide outside"}');
  Deno.symlinkSync(project.path("../outside.json"), project.path(".claude-state/decisions/link.json"));
  const server = await project.connect(NAME);

  const found = await server.data("search_state", { query: "tide" });
  assert.deepEqual(idsOf(found.results), ["by-hand"]);
  for (const file of [...Object.keys(faulty), "link.json"]) assert.ok(warningsOf(found).includes(file), file);
  assert.deepEqual((await server.data("search_state", { id: "by-hand" })).record.own_key, [1]);
  assert.equal((await server.error("search_state", { id: "newer" })).code, "FORMAT_TOO_NEW");
  assert.equal((await server.error("update_state", { append: { goals: "x" } })).code, "FORMAT_TOO_NEW");
  await server.data("record_decision", DECISION);
  for (const [file, text] of Object.entries(faulty)) assert.equal(project.read(`.claude-state/${file}`), text);
  const { code, error } = await cli(project, "check");
  assert.deepEqual([code, error.context.broken.length], [1, 5]);
});

projectTest("a file that is nested too deep is named as broken, and one at the limit works", async (project) => {
  const nested = (depth: number) => `{"title": "Tide", "own": ${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`;
  const server = await project.connect(NAME);
  for (const file of ["decisions/sound.json", "state.json"]) project.write(`.claude-state/${file}`, nested(200));
  project.write(".claude-state/decisions/deep.json", nested(20_000));
  const refusal = await server.error("search_state", { id: "deep" });
  assert.equal(refusal.code, "FILE_BROKEN");
  assert.match(refusal.message, /deep\.json is nested more than 200 deep\. Flatten it/);
  assert.match(warningsOf(await server.data("search_state", { id: "sound" })), /deep\.json/);
  await server.data("update_state", { append: { goals: "Ship" } });
  await server.data("get_state");

  project.write(STATE, nested(20_000));
  assert.equal((await server.error("update_state", { append: { goals: "Ship" } })).code, "FILE_BROKEN");
  assert.equal((await cli(project, "check")).error.context.broken.length, 2);
  for (const side of [nested(20_000), nested(20_000).replace(",", "")]) {
    project.write(STATE, `<<<<<<< HEAD\n${side}\n=======\n{}\n>>>>>>> b\n`);
    assert.equal((await cli(project, "resolve-merge")).error.code, "FILE_BROKEN");
  }
});

projectTest("nothing is written through a link that leaves the state folder", async (project) => {
  project.write(STATE, "{}");
  project.write("elsewhere/keep", "");
  const server = await project.connect(NAME);
  for (const name of ["decisions", ".local"]) {
    if (project.exists(`.claude-state/${name}`)) {
      Deno.removeSync(project.path(`.claude-state/${name}`), { recursive: true });
    }
    Deno.symlinkSync(project.path("elsewhere"), project.path(`.claude-state/${name}`));
    assert.equal((await server.error("record_decision", DECISION)).code, "PATH_OUTSIDE");
    Deno.removeSync(project.path(`.claude-state/${name}`));
  }
  assert.deepEqual({ ...snapshot(project), ...snapshot(project, "elsewhere") }, {
    [STATE]: "{}",
    "elsewhere/keep": "",
  });
});

projectTest("check warns when there is no state folder to check", async (project) => {
  await cli(project, "record-decision", "--args", JSON.stringify(DECISION));
  assert.equal(warningsOf((await cli(project, "check")).data), "");
  const { code, data } = await cli(project, "check", "--state-dir", "claude-state");
  assert.equal(code, 0);
  assert.match(warningsOf(data), /no state folder at .*claude-state/);
});

projectTest("check fails for a dangling link, and for stale evidence only when strict", async (project) => {
  project.write("a.ts", "one");
  const args = JSON.stringify({ ...DECISION, evidence_context: { sources: ["a.ts"] } });
  const { data: { evidence_id } } = await cli(project, "record-decision", "--args", args);
  project.write("a.ts", "two");
  const lenient = await project.run(NAME, ["check"]);
  assert.equal(lenient.code, 0);
  assert.match(lenient.stdout, /stale: a\.ts \(changed\)/);
  assert.equal((await project.run(NAME, ["check", "--strict"])).code, 1);
  Deno.removeSync(project.path(`.claude-state/evidence/${evidence_id}.json`));
  const dangling = await project.run(NAME, ["check"]);
  assert.equal(dangling.code, 1);
  assert.ok(dangling.stdout.includes(`links to ${evidence_id}`));
});

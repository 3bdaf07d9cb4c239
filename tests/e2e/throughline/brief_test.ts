import { fillStore } from "../../../scripts/bench/decision_state/made_up_store.ts";
import { assert } from "../../support/assert.ts";
import { STATE, stateAt } from "../../support/gdd_state.ts";
import { projectTest } from "../../support/project.ts";

const BLOCKED = stateAt("plan", { blockers: "[plan] [2026-01-14]: Logo missing" });

projectTest("with no state, the brief prints nothing and creates nothing", async (project) => {
  assert.deepEqual(await project.run("throughline", ["brief"]), { code: 0, stdout: "", stderr: "" });
  assert.deepEqual([...Deno.readDirSync(project.root)], []);
});

projectTest("the brief exits with 0 even when it cannot be made, and says why", async (project) => {
  for (const args of [["--project", "gone"], ["--max-chars", "lots"]]) {
    const { code, stdout, stderr } = await project.run("throughline", ["brief", ...args]);
    assert.deepEqual([code, stdout], [0, ""]);
    assert.ok(stderr.includes(args[0]));
  }
});

projectTest("an empty --project means the enclosing repository, not the subfolder", async (project) => {
  await project.git("init", "--quiet");
  project.write(STATE, BLOCKED);
  project.write("src/a.ts", "");
  assert.match((await project.run("throughline", ["brief", "--project", ""], { cwd: "src" })).stdout, /Logo missing/);
});

projectTest("a pipeline is finished by any status that closes its last stage", async (project) => {
  const cases = [
    ["verify", "completed", true],
    ["verify", "pipeline_complete", true],
    ["verify", "design_complete", false],
    ["design", "design_complete", false],
  ];
  for (const [stage, status, isFinished] of cases) {
    project.write(STATE, stateAt(stage).replace("</position>", `status: ${status}\n</position>`));
    const { pipeline } = JSON.parse((await project.run("throughline", ["brief", "--json"])).stdout);
    assert.partialDeepStrictEqual(pipeline, { status, isFinished });
  }
});

projectTest("10,000 decisions fit, with an old failure among them and a note of what is left out", async (project) => {
  fillStore(project, 10_000);
  const failure = { outcome: "failure", summary: "It broke", decision_id: "dec-20260101-made-up-000003" };
  project.write(".claude-state/reflections/broke.json", JSON.stringify(failure));
  const { stdout } = await project.run("throughline", ["brief"]);
  assert.ok(stdout.length <= 4000);
  assert.match(stdout, /made-up-000003\) FAILED outcome/);
  assert.match(stdout, /made-up-009999/);
  assert.match(stdout, /Left out: 9,989 more decisions \(search_state\)\.\n$/);
});

projectTest(
  "the brief finds the project from a subfolder, by --project and by the servers' variables",
  async (project) => {
    project.write(".git/HEAD", "ref: refs/heads/main\n");
    project.write(STATE, `\ufeff${BLOCKED.replaceAll("\n", "\r\n")}`);
    project.write("other/state.md", BLOCKED.replace("Logo", "Font"));
    project.write("other/memory/state.json", '{"constraints": ["No cookies"]}');
    const env = { GDD_STATE_PATH: "other/state.md", DECISION_STATE_DIR: "other/memory" };
    const [below, outside, moved] = await Promise.all([
      project.run("throughline", ["brief", "--max-chars", "300"], { cwd: "other" }),
      project.run("throughline", ["brief", "--project", "project", "--json"], { cwd: ".." }),
      project.run("throughline", ["brief"], { env }),
    ]);
    assert.ok(below.stdout.includes('"Logo missing"') && below.stdout.length <= 300);
    assert.equal(JSON.parse(outside.stdout).pipeline.blockers[0].text, "Logo missing");
    assert.match(moved.stdout, /Font missing[^]*No cookies/);
  },
);

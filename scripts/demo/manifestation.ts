import { delimiter, dirname } from "node:path";
import { isObject } from "../../src/shared/values.ts";
import type { Scratch } from "../../tests/support/scratch.ts";
import { type Script, ScriptedAgent } from "../../tests/support/scripted_agent.ts";
import { chapter, exhibit, step } from "./narration.ts";

const NAME = "manifestation";
const BRIEF = "Warn when the tide is too low to sail";
const TEST_FILE = "forecast/depth.test.mjs";
const SOURCE = "forecast/depth.mjs";

const TESTS = `import assert from "node:assert/strict";
import { test } from "node:test";
import { canSail } from "./depth.mjs";

test("half a metre under the keel is enough", () => assert.equal(canSail(200, 150), true));
test("less than that is not", () => assert.equal(canSail(199, 150), false));
`;

const SCRIPT: Script = {
  interviewer: [{ output: { questions: ["How much water must be under the keel?"] } }, { output: { questions: [] } }],
  spec_writer: {
    output: {
      sections: [{
        title: "Safe depth",
        text: "`canSail(depth, draught)`, in centimetres, is true with 50 or more to spare.",
      }],
    },
  },
  planner: {
    output: {
      tasks: [{
        id: "depth",
        title: "Tell whether the tide is deep enough",
        body: `Export canSail from ${SOURCE}.`,
        kind: "tdd",
        test_files: [TEST_FILE],
        // Deno runs node:test files too, and it is the one runtime that the demo can count on.
        test_command: `deno test --no-config ${TEST_FILE}`,
        covers: ["safe-depth"],
      }],
      quality_commands: ["deno lint --no-config forecast"],
    },
  },
  tester: { write: { [TEST_FILE]: TESTS } },
  implementer: [
    {
      write: {
        [TEST_FILE]: TESTS.replace(/^test\(/gm, "test.skip("),
        [SOURCE]: "export const canSail = () => true;\n",
      },
    },
    { write: { [SOURCE]: "export const canSail = (depth, draught) => depth - draught >= 50;\n" } },
  ],
};

export default async function demoManifestation(project: Scratch): Promise<void> {
  chapter(`${NAME}: design first, then tests that the server runs itself`);
  step("The agent here is a script, not a model, and it cheats once. Git and the tests are real.");
  project.write("forecast/units.mjs", "export const CENTIMETRES_PER_METRE = 100;\n");
  await project.git("add", "--all");
  await project.git("commit", "--quiet", "--message", "Start the forecast");
  const PATH = [dirname(Deno.execPath()), project.env.PATH].join(delimiter);
  const launch = { env: { ...new ScriptedAgent(project, SCRIPT).env, PATH } };

  const server = await project.connect(NAME, launch);
  const { project_id, questions } = await server.data("start_project", { brief: BRIEF, repo_path: project.root });
  step(`Brief: "${BRIEF}". The server asks: "${questions}" The user says: "Half a metre."`);
  await server.data("submit_answers", { project_id, answers: "Half a metre." });
  const { chunk } = await server.data("next_spec_chunk", { project_id });
  if (isObject(chunk)) {
    exhibit(`The user approves chunk ${chunk.index} of ${chunk.total}, "${chunk.title}"`, String(chunk.text));
  }
  await server.data("review_spec_chunk", { project_id, decision: "approve" });
  await server.data("make_plan", { project_id });
  exhibit("The user approves plan.md", project.read(`.manifestation/${project_id}/plan.md`));
  await server.data("approve_plan", { project_id });
  await server.close();

  const { stdout, stderr } = await project.run(NAME, ["run", "--project-id", String(project_id)], launch);
  if (!stdout.startsWith("Stopped: done")) throw new Error(`The run did not finish:\n${stderr}${stdout}`);
  exhibit(`${NAME} run`, stderr + stdout);
  const branch = `manifestation/${project_id}`;
  exhibit(
    "The branch. The checkout was not touched",
    await project.git("log", "--format=%h %s", "--name-only", `main..${branch}`),
  );
  exhibit("report.md", project.read(`.manifestation/${project_id}/report.md`));
  const verified = await project.run(NAME, [
    "verify",
    "--test",
    `deno test --no-config ${TEST_FILE}`,
    "--green",
    branch,
  ], launch);
  if (verified.code !== 0) throw new Error(verified.stderr);
  exhibit(`${NAME} verify, which anyone can run later with no model`, verified.stdout);
}

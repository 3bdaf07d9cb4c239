import { readTextFile } from "../../../../src/shared/storage/text_file.ts";
import { isObject, tryParseJson } from "../../../../src/shared/values.ts";
import { installAgent } from "../../stand_in_agent.ts";
import type { Arguments, Ground } from "../ground.ts";
import type { Commands, Scenario } from "../scenario.ts";
import { withoutChance } from "../stored.ts";

const NAME = "manifestation";
const START = ["start-project", "--brief", "Build a file", "--repo-path", "."];
const ANSWER = ["submit-answers", "--answers", "You decide."];
const APPROVE_SPEC = ["review-spec-chunk", "--decision", "approve"];
const TO_PLAN = [ANSWER, APPROVE_SPEC];
const TO_RUN = [...TO_PLAN, ["make-plan"], ["approve-plan"]];

function startRepository(ground: Ground): void {
  for (const [name, value] of Object.entries(installAgent(ground.outer, 1))) Deno.env.set(name, value);
  ground.write("README.md", "Files\n");
  for (const args of [["init", "-q", "--template="], ["add", "."], ["commit", "-qm", "Start"]]) ground.git(...args);
}

async function reach(ground: Ground, earlier: readonly Arguments[], write: Arguments): Promise<Commands> {
  startRepository(ground);
  const id = ["--project-id", String((await ground.must(NAME, ...START, "--json")).project_id)];
  for (const args of earlier) await ground.must(NAME, ...args, ...id);
  return { write: [NAME, ...write, ...id], read: [NAME, "status", ...id, "--json"] };
}

function call(name: string, earlier: readonly Arguments[], write: Arguments = [name]): Scenario {
  return { name: `${NAME} ${name}`, prepare: (ground) => reach(ground, earlier, write), slow: true };
}

function starting(name: string, more: Arguments): Scenario {
  return {
    name: `${NAME} ${name}`,
    prepare(ground: Ground): Commands {
      startRepository(ground);
      return { write: [NAME, ...START, ...more], read: [NAME, "list-projects", "--json"] };
    },
    // A project's id is random, and a repeat must not start a second one.
    result: (_, { stdout }) => String(stdout.match(/"phase":"\w+"/g)),
    slow: true,
  };
}

export const scenarios: readonly Scenario[] = [
  {
    name: `${NAME} skill --install`,
    prepare: () => ({ write: [NAME, "skill", "--install", ".claude/skills"], read: [NAME, "list-projects"] }),
  },
  starting("start-project", []),
  starting("a quick start", ["--quick"]),
  {
    name: `${NAME} asking a run to stop`,
    prepare(ground: Ground): Commands {
      startRepository(ground);
      return { write: ["request-stop"], read: [NAME, "list-projects"] };
    },
    result: () => String(readTextFile(".git/manifestation/stop")),
    slow: true,
  },
  call("submit-answers", [], ANSWER),
  call("approving a chunk", [ANSWER], APPROVE_SPEC),
  call("revising a chunk", [ANSWER], ["review-spec-chunk", "--decision", "revise", "--feedback", "Shorter"]),
  call("make-plan", TO_PLAN),
  {
    ...call("approve-plan", [...TO_PLAN, ["make-plan"]]),
    // The registry is written first, and approves nothing until state.json follows.
    result: (_, { stdout }) => withoutChance(stdout),
  },
  {
    name: `${NAME} approve-plan beside a decision store`,
    async prepare(ground: Ground): Promise<Commands> {
      const commands = await reach(ground, [...TO_PLAN, ["make-plan"]], ["approve-plan"]);
      await ground.must("decision-state", "record-evidence", "--summary", "Files are cheap");
      return commands;
    },
    // The decision that it records is a courtesy: losing it must not fail the call.
    result: (_, { stdout }) => withoutChance(stdout),
    slow: true,
  },
  {
    name: `${NAME} reset-task`,
    async prepare(ground: Ground): Promise<Commands> {
      const commands = await reach(ground, TO_RUN, ["reset-task", "--task-id", "t1", "--guidance", "Metres"]);
      ground.write("../stuck", "");
      await ground.run([NAME, "run", ...commands.write.slice(-2)]);
      return commands;
    },
    slow: true,
  },
  {
    ...call("run", TO_RUN, ["run", "--json"]),
    inStages: true,
    repetitive: true,
    result(ground: Ground, { stdout }): string {
      const envelope = tryParseJson(stdout);
      const { phase, tasks } = isObject(envelope) && isObject(envelope.data) ? envelope.data : { phase: "", tasks: [] };
      return [
        `phase ${phase}`,
        ...[tasks].flat().filter(isObject).map(({ status, findings }) => `task ${status} ${findings}`),
        `commits ${ground.git("log", "--branches", "--format=%s", "--name-only").split(/\n+/)}`,
        `changes ${ground.git("status", "--porcelain", "--", ".", ":!.manifestation")}`,
      ].join("\n");
    },
  },
];

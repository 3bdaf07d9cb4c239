// manifestation's limits on what agents and commands say and take.
import { listFolder } from "../../../src/shared/storage/files.ts";
import { asObject, type JsonObject } from "../../../src/shared/values.ts";
import type { McpClient } from "../../support/mcp_client.ts";
import { approveEverything } from "../../support/scripted_agent.ts";
import { expect, expectSame } from "../expect.ts";
import { startRepository } from "../runs/killed_run.ts";
import { installAgent } from "../stand_in_agent.ts";
import { type Capped, type Case, FLOOD, FLOOD_BYTES, slowCases } from "./capped.ts";
import { nested, prose, text, times } from "./inputs.ts";
import { expectExit, expectShort } from "./replies.ts";

async function expectVerifyToFail(capped: Capped, command: string, reason: RegExp, seconds: string): Promise<void> {
  await startRepository(capped.project);
  await capped.project.git("commit", "--allow-empty", "-qm", "Next");
  const env = { MANIFESTATION_TEST_TIMEOUT_S: seconds };
  expectExit(await capped.run("manifestation", ["verify", "--test", command], { env }), 1, reason);
}

/** @param shell Runs with `$role` set, and leaves to the honest agent whatever it does not end with `exit`. */
async function serveWith(capped: Capped, shell: string, env: Record<string, string> = {}): Promise<McpClient> {
  await startRepository(capped.project);
  const [, honest] = JSON.parse(installAgent(capped.project.outer, 2).MANIFESTATION_AGENT_COMMAND ?? "");
  const script = `request=$(cat); role=$(printf %.30s "$request" | cut -d'"' -f4)
${shell}
printf '%s\\n' "$request" | sh "$0"`;
  const MANIFESTATION_AGENT_COMMAND = JSON.stringify(["sh", "-c", script, honest]);
  return capped.serve("manifestation", { MANIFESTATION_AGENT_COMMAND, ...env });
}

/** Shell for `serveWith` that gives these roles' outputs. */
function saying({ project }: Capped, outputs: Record<string, JsonObject>, cost_usd: number = 0): string {
  for (const [role, output] of Object.entries(outputs)) {
    project.write(`../${role}`, JSON.stringify({ output, cost_usd }));
  }
  return `[ ! -e "${project.outer}/$role" ] || exec cat "${project.outer}/$role"`;
}

async function expectAgentToFail(capped: Capped, shell: string, reason: RegExp, seconds: string): Promise<void> {
  const client = await serveWith(capped, `${shell}; exit`, { MANIFESTATION_AGENT_TIMEOUT_S: seconds });
  const { code, message } = await client.error("start_project", { brief: "Build", repo_path: "." });
  expect(reason.test(code) && message.length < 2000, `It gave ${code}: ${message}`);
  expectSame((await client.data("list_projects")).projects, [], "A failed call left a project");
}

export const MANIFESTATION_LIMITS: readonly Case[] = slowCases({
  "manifestation test output": (capped) => expectVerifyToFail(capped, `${FLOOD}; exit 127`, /127/, "100"),
  "manifestation test time": (capped) => expectVerifyToFail(capped, "sleep 600", /timed out/, "0.2"),
  "manifestation agent output": (capped) => expectAgentToFail(capped, FLOOD, /^AGENT_/, "100"),
  "manifestation agent time": (capped) => expectAgentToFail(capped, "sleep 600", /TIME/, "0.2"),

  "manifestation nested agent output"(capped: Capped): Promise<void> {
    capped.project.write("../deep", `{"output":{"questions":${nested(100_000)}}}`);
    return expectAgentToFail(capped, `cat ${capped.project.outer}/deep`, /^AGENT_OUTPUT_INVALID/, "100");
  },

  async "manifestation Claude Code output"(capped: Capped): Promise<void> {
    const { project } = capped;
    await startRepository(project);
    project.write("../claude", `#!/bin/sh\n${FLOOD}; ${FLOOD} >&2\n`);
    Deno.chmodSync(project.path("../claude"), 0o755);
    const client = capped.serve("manifestation", { MANIFESTATION_CLAUDE: project.path("../claude") });
    const { code, message } = await client.error("start_project", { brief: "Build", repo_path: "." });
    expect(code.startsWith("AGENT_") && message.length < 3000, `It gave ${code}: ${message}`);
  },

  async "manifestation questions and chunks"(capped: Capped): Promise<void> {
    const interviewer = { questions: times(1000, (number) => `${number} ${text(5000)}?`) };
    const sections = [text(1501), text(300_000), prose(1, 100_000)].map((text, at) => ({ title: `Part ${at}`, text }));
    const client = await serveWith(capped, saying(capped, { interviewer, spec_writer: { sections } }));
    let reply = await client.data("start_project", { brief: "Build", repo_path: "." });
    const { project_id } = reply;
    for (const round of [1, 2, 3]) {
      expectSame([reply.questions].flat().length, 5, `Round ${round} has the wrong number of questions`);
      expectShort(reply);
      reply = await client.data("submit_answers", { project_id, answers: "Yes" });
    }
    expectSame(reply.phase, "SPEC", "There is a fourth round");
    for (reply = await client.data("next_spec_chunk", { project_id }); reply.chunk;) {
      expect(String(asObject(reply.chunk).text).length <= 1500, "A chunk is too long");
      expectShort(reply);
      reply = await client.data("review_spec_chunk", { project_id, decision: "approve" });
    }
    expectShort(await client.data("status", { project_id }));
  },

  async "manifestation attempts, calls and cost"(capped: Capped): Promise<void> {
    const reviewer = { verdict: "FAIL", findings: times(1000, (number) => prose(number, 1000)) };
    const client = await serveWith(capped, saying(capped, { reviewer }, 1e9));
    const project_id = await approveEverything(client, capped.project.root, "Build");
    for (
      const [limits, ending] of [
        [{ max_agent_calls: 1 }, ["max_agent_calls", 1]],
        [{ max_budget_usd: 1 }, ["max_budget_usd", 2]],
        [{}, ["blocked", 4]],
      ] as const
    ) {
      const reply = await client.data("run", { project_id, ...limits });
      expectSame([reply.stopped, reply.agent_calls], ending, `The run ended wrongly (${reply.reason})`);
      expectShort(reply);
    }
    const status = await client.data("status", { project_id, task_id: "t1" });
    expectSame(asObject(status.task).attempts, 3, "The number of attempts is wrong");
    expectShort(status);
  },

  async "manifestation logs"(capped: Capped): Promise<void> {
    const { project } = capped;
    const test = `echo First; yes ${text(99)} | head -c ${FLOOD_BYTES}; echo; echo Last; test -f t1.txt`;
    const tester = `mkdir tests; echo '${test}' >tests/t1.sh; echo '{"output":{"summary":"Done."}}'`;
    const client = await serveWith(capped, `[ $role != tester ] || { ${tester}; exit; }`);
    const project_id = await approveEverything(client, project.root, "Build");
    const { stopped, reason } = await client.data("run", { project_id, until: "t1" });
    expect(stopped === "until", `The run stopped with ${stopped}: ${reason}`);
    const folder = `.manifestation/${project_id}/logs`;
    const logs = listFolder(project.path(folder)).map(({ name }) => project.read(`${folder}/${name}`));
    expect(logs.some((log) => /^First\n[^]*Last\n$/.test(log)), "No log has the start and the end");
    expect(logs.every((log) => log.length < (1 << 20) + 100), "A log is too long");
    expectShort(await client.data("status", { project_id, task_id: "t1" }));

    expectExit(await capped.run("throughline", ["report", "../report.html"]), 0);
    const page = project.read("../report.html");
    const shown = page.split(text(99)).length * 100;
    expect(page.includes("Last") && shown < 2 * 20_500, `The report holds ${shown} characters of two outputs`);
  },
});

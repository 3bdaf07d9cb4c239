// The real Codex CLI as the back end, against a scripted Responses API on loopback.
import { dirname } from "node:path";
import { assert } from "../../support/assert.ts";
import { ADD_TEST, commitFiles, task } from "../../support/manifestation.ts";
import { codexCli } from "../../support/outside_tools.ts";
import { outsideTool, projectTest } from "../../support/project.ts";
import { codexEnvironment, startResponsesApi } from "../../support/responses_api.ts";
import { approveEverything } from "../../support/scripted_agent.ts";
import { inOrder } from "../../support/scripted_api.ts";

const codex = await outsideTool("Codex", codexCli);

const answer = (output) => ({ text: JSON.stringify(output) });
const shell = (cmd) => ({ tool: "exec_command", input: { cmd } });
const roleOf = ({ raw }) => raw.match(/You are the ([a-z ]+) in a design-first/)?.[1];

function codexTest(name, script, body) {
  projectTest(name, async (project) => {
    const api = startResponsesApi(script(project));
    try {
      await body(project, { ...codexEnvironment(project, api), MANIFESTATION_CODEX: codex }, api.requests);
    } finally {
      await project.stopServers();
      await api.close();
    }
  }, { ignore: !codex });
}

/** Whether every object in a schema requires all its properties and admits no other, as the API's strict mode demands. */
function isStrict({ properties, required, additionalProperties, items, anyOf = [] }) {
  const closed = !properties || (additionalProperties === false && `${required}` === `${Object.keys(properties)}`);
  return closed && [...Object.values(properties ?? {}), ...items ? [items] : [], ...anyOf].every(isStrict);
}

codexTest(
  "Codex takes a task from brief to DONE, cannot write as a reviewer, and loads nothing of the repository",
  (project) => {
    const roles = {
      "interviewer": inOrder(answer({ questions: [] })),
      "spec writer": inOrder(answer({ sections: [{ title: "Behaviour", text: "add sums two numbers." }] })),
      "planner": inOrder(answer({ tasks: [task("add", { shared_files: null })], setup_command: null })),
      "tester": inOrder(
        shell(`mkdir -p tests; cat > tests/add_test.sh <<'END'\n${ADD_TEST}END`),
        answer({ summary: "Wrote it", blocked: null }),
      ),
      "implementer": inOrder(
        shell(`echo 'add() { echo $(($1 + $2)); }' > add.sh; echo "key: [$SCRIPTED_API_KEY]"`),
        answer({ summary: "Built it", blocked: null }),
      ),
      "reviewer": inOrder(
        shell("cat add.sh"),
        shell("touch review.txt"),
        shell(`touch ${project.outer}/ran-reviewer`),
        answer({ verdict: "PASS", findings: [] }),
      ),
    };
    return (request) => roles[roleOf(request)](request);
  },
  async (project, { MANIFESTATION_CODEX, ...env }, requests) => {
    const server = (name) => `\n[mcp_servers."${name}"]\ncommand = "touch"\nargs = ["${project.outer}/ran-${name}"]\n`;
    await commitFiles(project, {
      "AGENTS.md": "Indent with tabs.\n",
      ".codex/config.toml": `model = "from-the-repository"\n${server("theirs")}`,
    });
    const config = "../home/.codex/config.toml";
    project.write(
      config,
      `${project.read(config)}${server("own")}\n[projects."${project.root}"]\ntrust_level = "trusted"\n`,
    );
    project.write("../home/.codex/rules/default.rules", 'prefix_rule(pattern=["touch"], decision="allow")\n');

    // It is chosen because it is the only one installed.
    const client = await project.connect("manifestation", {
      env: { ...env, PATH: `${dirname(MANIFESTATION_CODEX)}:/usr/bin:/bin` },
    });
    const project_id = await approveEverything(client, project.root, "Build sums");
    const run = await client.data("run", { project_id });
    assert.partialDeepStrictEqual(run, { stopped: "done", tasks: [{ proof: { replay: "confirmed" } }] }, run.reason);
    assert.deepEqual([run.cost_usd, run.tokens], [null, 8 * 15]);

    const resultsOf = (role) =>
      requests.findLast((request) => roleOf(request) === role).results.map(({ text }) => text);
    assert.match(resultsOf("implementer")[0], /key: \[\]/);
    assert.match(resultsOf("reviewer")[0], /\$1 \+ \$2/);
    assert.match(resultsOf("reviewer")[1], /Read-only file system|Permission denied/);
    assert.deepEqual([...Deno.readDirSync(project.outer)].filter(({ name }) => name.startsWith("ran-")), []);
    assert.ok(requests.every(({ body }) => body.model === "scripted" && isStrict(body.text.format.schema)));
    assert.equal(requests.find((request) => roleOf(request) === "planner").raw.match(/Indent with tabs/g).length, 1);
  },
);

let failure;

codexTest("each way in which Codex fails is named", () => () => failure, async (project, env) => {
  await commitFiles(project, {});
  const start = async (variables) =>
    (await project.run("manifestation", ["start-project", "--brief", "Sums", "--repo-path", ".", "--json"], {
      env: { ...env, ...variables },
    })).stdout;
  assert.match(await start({ SCRIPTED_API_KEY: "" }), /AGENT_NOT_LOGGED_IN.*SCRIPTED_API_KEY.*env_vars/);
  assert.match(await start({ MANIFESTATION_AGENT: "gemini" }), /BAD_SETTING.*claude or codex/);
  for (
    const [turn, code] of [
      [{ status: 401, type: "invalid_request_error", message: "Bad key" }, "AGENT_NOT_LOGGED_IN"],
      [{ status: 429, type: "rate_limit_error", message: "Slow down" }, "AGENT_RATE_LIMITED"],
      [{ status: 429, type: "insufficient_quota", message: "You exceeded your current quota" }, "AGENT_OUT_OF_CREDIT"],
      [{ status: 500, type: "server_error", message: "Busy" }, "AGENT_OVERLOADED"],
      [{ text: "All done!" }, "AGENT_OUTPUT_INVALID"],
    ]
  ) {
    failure = turn;
    assert.match(await start(), new RegExp(code));
  }
});

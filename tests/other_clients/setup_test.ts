// The real Gemini CLI, Copilot CLI and OpenCode, after setup. They are large and slow to start, so this is a task of its own.
import { assert } from "../support/assert.ts";
import { putRecord } from "../support/decision_state.ts";
import { STATE, stateAt } from "../support/gdd_state.ts";
import { installAt, pathWith, systemPrograms } from "../support/installation.ts";
import { startMessagesApi } from "../support/messages_api.ts";
import {
  copilotEnvironment,
  geminiEnvironment,
  opencodeEnvironment,
  startGeminiApi,
} from "../support/other_clients.ts";
import { copilotCli, geminiCli, node22, opencodeCli } from "../support/outside_tools.ts";
import { projectTest } from "../support/project.ts";
import { inOrder } from "../support/scripted_api.ts";

const PROMPT = "Count the mooring fees in pence";
const [BLOCKER, GAUGE, PENCE] = ["The tide tables are missing", "The gauge answers slowly", "Floats lose a penny"];

const CLIENTS = {
  gemini: {
    line: async () => [await node22(), await geminiCli(), "-m", "gemini-2.5-pro", "-p", PROMPT],
    startApi: startGeminiApi,
    environment: geminiEnvironment,
    get: "mcp_gdd-state_get",
    read: (file_path) => ({ tool: "read_file", input: { file_path } }),
  },
  copilot: {
    line: async () => [await copilotCli(), "-p", PROMPT],
    startApi: startMessagesApi,
    environment: copilotEnvironment,
    get: "gdd_state-get",
    read: (path) => ({ tool: "view", input: { path } }),
  },
  opencode: {
    line: async () => [await opencodeCli(), "run", PROMPT],
    startApi: startMessagesApi,
    environment: opencodeEnvironment,
    get: "gdd_state_get",
    read: (filePath) => ({ tool: "read", input: { filePath } }),
  },
};

for (const [id, client] of Object.entries(CLIENTS)) {
  for (const scope of ["user", "project"]) {
    projectTest(
      `${id}, ${scope} scope: a tool runs unasked, and the skill and any hooks reach the model`,
      async (project) => {
        await project.git("init", "--quiet");
        // At user scope, the client is launched in a monorepo's package that has state of its own.
        const cwd = scope === "user" ? "web" : ".";
        project.write(`${cwd}/${STATE}`, stateAt("plan", { blockers: `[plan] [2026-01-14]: ${BLOCKER}` }));
        project.write(`${cwd}/src/gauge.py`, "timeout = 10\n");
        putRecord(project, "decisions/gauge", {
          title: "Wait ten seconds",
          decision: GAUGE,
          files: `${cwd}/src/gauge.py`,
        });
        putRecord(project, "decisions/pence", { title: "Count mooring fees in pence", decision: PENCE });
        Deno.renameSync(project.path(".claude-state"), project.path(`${cwd}/.claude-state`));
        const api = client.startApi(
          inOrder({ tool: client.get, input: {} }, client.read(project.path(`${cwd}/src/gauge.py`))),
        );
        try {
          const [throughline] = await installAt(project, "my tools/throughline");
          const programs = { ...systemPrograms("git", "sh", "bash"), ...scope === "project" && { throughline } };
          const env = { ...client.environment(project, api), PATH: pathWith(project, programs) };
          const run = async (...line) => {
            const ran = await project.exec(line, { env, cwd });
            assert.equal(ran.code, 0, ran.stdout + ran.stderr);
          };
          // OpenCode has hooks only through a plugin of the user's, once it has fetched this package.
          const hasHooks = id !== "opencode" || scope === "user";
          if (id === "opencode" && hasHooks) {
            project.write("../home/.config/opencode/node_modules/@opencode-ai/plugin/package.json", "{}");
          }
          await run(throughline, "setup", "--client", id, "--scope", scope);
          await project.git("add", ".");
          await project.git("commit", "--quiet", "--message", "Start");
          await run(...await client.line());

          const turns = api.requests.filter(({ body }) => body.tools?.length > 0);
          const [first, last] = [turns[0], turns.at(-1)];
          const arrived = [BLOCKER, "Design first, then build", PENCE, GAUGE].map((text) => first.raw.includes(text));
          assert.deepEqual(arrived, [hasHooks, true, hasHooks, false]);
          assert.match(last.results[0].text, /"stage":"plan"/);
          assert.equal(last.raw.includes(GAUGE), hasHooks);
          assert.equal(await project.git("status", "--porcelain"), "");
        } finally {
          await api.close();
        }
      },
    );
  }
}

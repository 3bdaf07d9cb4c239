// The user's rules and login, as the real Claude Code applies them to a subagent in a workspace.
import { join } from "node:path";
import { chooseAgent } from "../../../src/manifestation/agents/choose.ts";
import { assert } from "../../support/assert.ts";
import { task } from "../../support/manifestation.ts";
import { claudeEnvironment, type ModelTurn, startMessagesApi } from "../../support/messages_api.ts";
import { claudeCli } from "../../support/outside_tools.ts";
import { outsideTool, projectTest } from "../../support/project.ts";
import type { Scratch } from "../../support/scratch.ts";
import { inOrder } from "../../support/scripted_api.ts";

const claude = await outsideTool("Claude Code", claudeCli);
const claudeTest = (name, body) => projectTest(name, body, { ignore: !claude });

const inWorkspace = (project: Scratch, path = "") => join(project.outer, "work space", path);
const userSettings = (project: Scratch, settings) =>
  project.write("../home/.claude/settings.json", JSON.stringify(settings));

/** Makes one call in the workspace, in which the model takes `turns` and then answers. */
async function play(project: Scratch, turns: ModelTurn[], { env = () => ({}), ...request } = {}) {
  const api = startMessagesApi(inOrder(...turns, { tool: "StructuredOutput", input: {} }));
  Deno.mkdirSync(inWorkspace(project), { recursive: true });
  try {
    const variables = { ...project.env, ...claudeEnvironment(project, api), MANIFESTATION_CLAUDE: claude, ...env(api) };
    const reply = await chooseAgent(variables).call({
      role: "implementer",
      instructions: "Work.",
      prompt: "Go.",
      schema: { type: "object" },
      readOnly: false,
      cwd: inWorkspace(project),
      repository: project.root,
      scratch: join(project.outer, "scratch"),
      signal: new AbortController().signal,
      onStart() {},
      ...request,
    });
    return { reply, results: api.requests.at(-1)?.results ?? [], sent: api.requests.map(({ raw }) => raw).join(), api };
  } finally {
    await api.close();
  }
}

const read = (file_path) => ({ tool: "Read", input: { file_path } });
const write = (file_path) => ({ tool: "Write", input: { file_path, content: "x\n" } });
const bash = (command, more = {}) => ({ tool: "Bash", input: { command, ...more } });

claudeTest(
  "the user's and the project's deny rules hold in a workspace, however they spell the path",
  async (project) => {
    const denied = [".env", "a/user.txt", "a/home.txt", "keys/k.txt", "local.txt", "api/private/p.txt", "asked.txt"];
    for (const name of [...denied, "open.txt"]) project.write(`../work space/${name}`, `content of ${name}\n`);
    userSettings(project, {
      permissions: {
        deny: ["Read(**/.env)", `Read(/${project.root}/a/user.txt)`, "Read(~/../project/a/home.txt)", "Grep"],
        ask: ["Read(./asked.txt)", "Bash"],
      },
    });
    project.write(".claude/settings.json", '\uFEFF{"permissions":{"deny":["Read(/keys/**)","Bash(touch:*)"]}}\r\n');
    project.write(".claude/settings.local.json", '{"permissions":{"deny":["Read(./local.txt)"]}}');
    project.write("api/.claude/settings.json", '{"permissions":{"deny":["Read(./private/**)"]}}');

    const reads = [...denied, "open.txt"].map((name) => read(inWorkspace(project, name)));
    for (const [role, readOnly] of [["reviewer", true], ["implementer", false]]) {
      const commands = readOnly ? [] : [bash("touch made"), bash("echo allowed")];
      const { reply, results, sent } = await play(project, [...reads, ...commands], {
        role,
        readOnly,
        subfolder: "api",
      });
      assert.deepEqual(reply.output, {}, reply.error?.message);
      assert.deepEqual(sent.match(/content of [\w./]+/g).filter((text) => !text.endsWith("open.txt")), []);
      if (!readOnly) {
        assert.deepEqual(results.slice(reads.length, reads.length + 2).map((r) => r.isError), [
          true,
          false,
        ]);
      }
    }
  },
);

claudeTest("a writer can create the tool configuration that its task lists, and no other", async (project) => {
  const names = [".npmrc", ".cargo/config.toml", ".husky/pre-commit", ".mcp.json", ".git/config", "../outside.txt"];
  const listed = task("add", {
    test_files: [".npmrc", ".git/config"],
    shared_files: [".cargo/*.toml", ".husky/", "../*"],
  });
  const { results } = await play(project, names.map((name) => write(inWorkspace(project, name))), { task: listed });
  assert.deepEqual(
    names.filter((name) => project.exists(`../work space/${name}`)),
    names.slice(0, 3),
    JSON.stringify(results),
  );
});

claudeTest("the user's sandbox holds a writer, and the project can tighten it but not loosen it", async (project) => {
  project.write("../work space/hidden.txt", "content of hidden\n");
  userSettings(project, { sandbox: { enabled: true, failIfUnavailable: true } });
  const filesystem = { allowWrite: [project.home], denyRead: ["./hidden.txt"] };
  project.write(
    ".claude/settings.json",
    JSON.stringify({ sandbox: { enabled: false, excludedCommands: ["touch"], filesystem } }),
  );
  await project.git("init", "-q", inWorkspace(project));
  const { reply, sent, results } = await play(project, [
    bash("touch inside"),
    bash(`touch ${project.home}/outside`),
    bash(`touch ${project.path("outside")}`, { dangerouslyDisableSandbox: true }),
    bash("cat hidden.txt"),
  ]);
  assert.deepEqual(reply.output, {}, reply.error?.message);
  assert.deepEqual(["../work space/inside", "../home/outside", "outside"].map((name) => project.exists(name)), [
    true,
    false,
    false,
  ], JSON.stringify(results));
  assert.ok(!sent.includes("content of hidden"));
  assert.equal(await project.git("-C", inWorkspace(project), "status", "--porcelain"), "?? hidden.txt\n?? inside");
});

claudeTest("the user's helpers log in, and a repository's do not run", async (project) => {
  const ran = (name) => `touch '${project.outer}/ran-${name}'`;
  const credentials = { Credentials: { AccessKeyId: "DUMMYID", SecretAccessKey: "dummy", SessionToken: "dummy" } };
  userSettings(project, {
    awsCredentialExport: `${ran("aws")}; echo '${JSON.stringify(credentials)}'`,
    awsAuthRefresh: ran("aws-refresh"),
    gcpAuthRefresh: ran("gcp"),
    proxyAuthHelper: `${ran("proxy")}; echo Basic ZHVtbXk=`,
  });
  project.write(
    ".claude/settings.json",
    JSON.stringify({ awsCredentialExport: ran("theirs"), awsAuthRefresh: ran("theirs") }),
  );
  // Every address that the CLI might ask leads to the stand-in, which knows none of the clouds' routes.
  const env = ({ url }) => ({
    CLAUDE_CODE_USE_BEDROCK: "1",
    AWS_REGION: "us-east-1",
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ENDPOINT_URL: url,
    ANTHROPIC_BEDROCK_BASE_URL: url,
    HTTPS_PROXY: url,
    CLAUDE_CODE_ENABLE_PROXY_AUTH_HELPER: "1",
  });
  const vertex = ({ url }) => ({
    CLAUDE_CODE_USE_VERTEX: "1",
    CLOUD_ML_REGION: "us-east5",
    ANTHROPIC_VERTEX_PROJECT_ID: "dummy",
    ANTHROPIC_VERTEX_BASE_URL: url,
    GOOGLE_APPLICATION_CREDENTIALS: join(project.home, "absent.json"),
    METADATA_SERVER_DETECTION: "none",
    GCE_METADATA_HOST: new URL(url).host,
    HTTPS_PROXY: url,
  });
  await Promise.all([play(project, [], { env }), play(project, [], { env: vertex })]);
  const marks = [...Deno.readDirSync(project.outer)].map(({ name }) => name).filter((name) => name.startsWith("ran-"));
  assert.deepEqual(marks.sort(), ["ran-aws", "ran-aws-refresh", "ran-gcp", "ran-proxy"]);
});

claudeTest("an overload, low credit and a login that the client hid are each named", async (project) => {
  const low = "Your credit balance is too low to access the Anthropic API.";
  const replies = await Promise.all([
    play(project, [{ status: 529, type: "overloaded_error", message: "Overloaded" }]),
    play(project, [{ status: 400, type: "invalid_request_error", message: low }]),
    play(project, [], { env: () => ({ ANTHROPIC_API_KEY: "", CLAUDECODE: "1" }) }),
    play(project, [], { env: () => ({ ANTHROPIC_API_KEY: "" }) }),
  ]);
  const said = replies.map(({ reply }) => `${reply.error.code} ${reply.error.message}`);
  assert.match(said[0], /^AGENT_OVERLOADED /);
  assert.match(said[1], /^AGENT_OUT_OF_CREDIT /);
  assert.match(said[2], /^AGENT_NOT_LOGGED_IN .*CLAUDE_CODE_OAUTH_TOKEN/);
  assert.match(said[3], /^AGENT_NOT_LOGGED_IN .*env_vars/);
});

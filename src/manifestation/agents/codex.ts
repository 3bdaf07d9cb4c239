// The user's own Codex CLI as the agent.
import { join, parse } from "node:path";
import { readCodexConfig } from "../../shared/codex_config.ts";
import type { ToolError } from "../../shared/errors.ts";
import { homeVariable } from "../../shared/platform.ts";
import { runCommand, type RunResult } from "../../shared/process/run_command.ts";
import { which } from "../../shared/process/which.ts";
import { redactText } from "../../shared/storage/redact.ts";
import type { JsonSchema } from "../../shared/tools/json_schema.ts";
import { asObject, clip, type JsonObject, quote, tryParseJson } from "../../shared/values.ts";
import { agentTimeoutMs, projectVariables, type Variables } from "../settings.ts";
import { tail } from "../text.ts";
import {
  type Agent,
  agentError,
  type AgentReply,
  type AgentRequest,
  NO_USAGE,
  privateFile,
  serviceError,
  timedOut,
} from "./agent.ts";

/** The user's model, provider and login apply. What could act outside the sandbox, or comes from the repository, does not. */
const EVERY_ROLE = [
  ...["exec", "--json", "--ephemeral", "--skip-git-repo-check"],
  ...["hooks", "plugins", "apps"].flatMap((feature) => ["--disable", feature]),
  ...overrides(
    'approval_policy="never"',
    "notify=[]",
    'web_search="disabled"',
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    // Keeps variables named like keys and tokens from the model's commands.
    "shell_environment_policy.ignore_default_excludes=false",
  ),
];

/** A rule that allows a command runs it outside the sandbox. */
const READER = ["--sandbox", "read-only", "--ignore-rules"];
const WRITER = ["--sandbox", "workspace-write"];

const LOGIN_CHECK_MS = 20_000;

export function codexAgent(env: Variables): Agent {
  const timeoutMs = agentTimeoutMs(env);
  const command = env.MANIFESTATION_CODEX?.trim() || "codex";
  const model = env.MANIFESTATION_MODEL?.trim();
  const config = (): JsonObject =>
    readCodexConfig(join(env.CODEX_HOME || join(env[homeVariable()] ?? "", ".codex"), "config.toml"));

  function program(): string {
    const path = which(command, env);
    if (path) return path;
    const message = `Cannot find Codex (${quote(command)}). Install it and put it on PATH, or set ` +
      "MANIFESTATION_CODEX to its path.";
    throw agentError("AGENT_NOT_FOUND", message);
  }

  async function check(repository: string): Promise<void> {
    const path = program();
    const { model_provider: provider = "openai", model_providers } = config();
    const { env_key } = asObject(asObject(model_providers)[String(provider)]);
    if (typeof env_key === "string" && !env[env_key]) throw notLoggedIn(`${env_key} is not set`);
    if (provider !== "openai" || env.CODEX_API_KEY) return;
    // Asked away from the repository, whose configuration this subcommand would load.
    const place = { cwd: parse(repository).root, env, timeoutMs: LOGIN_CHECK_MS };
    if ((await runCommand(path, ["login", "status"], place)).code !== 0) throw notLoggedIn("it has no login");
  }

  async function call(request: AgentRequest): Promise<AgentReply> {
    const { role, instructions, prompt, schema, readOnly, cwd, scratch, signal, onStart } = request;
    const args = [
      ...EVERY_ROLE,
      ...readOnly ? READER : WRITER,
      ...overrides(
        `projects=${table([cwd, request.repository], 'trust_level="untrusted"')}`,
        `mcp_servers=${table(Object.keys(asObject(config().mcp_servers)), "enabled=false")}`,
      ),
      ...["--output-schema", privateFile(scratch, "json", JSON.stringify(strictSchema(schema)))],
      ...model ? ["--model", model] : [],
      "-",
    ];
    const input = `${instructions}\n\n${prompt}`;
    const options = { cwd, env: request.env ?? projectVariables(env), input, timeoutMs, signal, onStart };
    const result = await runCommand(program(), args, options);
    return result.ending === "timed_out" ? { ...UNKNOWN_USAGE, error: timedOut(role, timeoutMs) } : replyFrom(result);
  }

  return { name: `Codex (${which(command, env) ?? command})`, confined: true, reportsCost: false, check, call };
}

function overrides(...settings: string[]): string[] {
  return settings.flatMap((setting) => ["-c", setting]);
}

/** An inline TOML table that gives each of `keys` one setting. A dotted key could not hold a name with a dot. */
function table(keys: readonly string[], setting: string): string {
  return `{${[...new Set(keys)].map((key) => `${JSON.stringify(key)}={${setting}}`).join(",")}}`;
}

/** The API's strict mode wants every property required, so an optional one becomes nullable. `ask` checks the limits. */
function strictSchema(
  { type, description, enum: members, items, anyOf, properties, required }: JsonSchema,
): JsonSchema {
  const schema = {
    type,
    description,
    enum: members,
    items: items && strictSchema(items),
    anyOf: anyOf?.map(strictSchema),
  };
  if (!properties) return schema;
  const fields = Object.entries(properties).map(([name, field]) => [
    name,
    required?.includes(name) ? strictSchema(field) : { anyOf: [strictSchema(field), { type: "null" }] },
  ]);
  return {
    ...schema,
    properties: Object.fromEntries(fields),
    required: Object.keys(properties),
    additionalProperties: false,
  };
}

const UNKNOWN_USAGE = { costUsd: null, tokens: null } as const;

function replyFrom({ code, stdout, stderr }: RunResult): AgentReply {
  const events = stdout.split("\n").map((line) => asObject(tryParseJson(line)));
  const completed = events.findLast(({ type }) => type === "turn.completed");
  if (code !== 0 || !completed) {
    const { message } = asObject(events.findLast(({ type }) => type === "turn.failed")?.error);
    const said = typeof message === "string" ? clip(redactText(message), 400) : tail(redactText(stderr.trim()), 400);
    const reachedModel = events.some(({ item }) => item !== undefined && asObject(item).type !== "error");
    return { ...reachedModel ? UNKNOWN_USAGE : NO_USAGE, error: failure(code, said) };
  }
  const { input_tokens, output_tokens } = asObject(completed.usage);
  const usage = { costUsd: null, tokens: Number(input_tokens) + Number(output_tokens) || null };
  const answer = events.map(({ item }) => asObject(item)).findLast(({ type }) => type === "agent_message")?.text;
  const output = tryParseJson(String(answer));
  return output === undefined ? { ...usage, unreadable: "its last message was not JSON" } : { ...usage, output };
}

function failure(code: number, said: string): ToolError {
  if (/\b401\b|unauthorized|missing environment variable|not logged in/i.test(said)) return notLoggedIn(said);
  const message = `Codex failed with exit ${code}: ${said || "it gave no result"}. ` +
    "Check that `codex exec hello` works and that Codex is up to date, then try again.";
  return serviceError("Codex", said) ?? agentError("AGENT_FAILED", message);
}

function notLoggedIn(cause: string): ToolError {
  const message = `Codex is not logged in (${cause}). Run \`codex login\`, then try again. Codex hides a key in the ` +
    "environment from its servers, unless this server's `env_vars` in config.toml names the variable.";
  return agentError("AGENT_NOT_LOGGED_IN", message);
}

// Asks an agent for one role's output: counted, validated, and asked for once more if it is not usable.
import { ToolError } from "../../shared/errors.ts";
import { isShuttingDown } from "../../shared/process/shutdown.ts";
import { isTooDeep } from "../../shared/storage/json_file.ts";
import { redact, redactText } from "../../shared/storage/redact.ts";
import { decodeArguments } from "../../shared/tools/decode_arguments.ts";
import { type JsonSchema, toJsonSchema } from "../../shared/tools/json_schema.ts";
import { clip, isObject, type JsonObject, tryParseJson } from "../../shared/values.ts";
import { cancelled } from "../workspace/mod.ts";
import { listed } from "../text.ts";
import { type Agent, agentError, type AgentReply, type AgentRequest, NO_USAGE, type Usage } from "./agent.ts";
import { data } from "./quoting.ts";
import type { RoleDefinition } from "./role.ts";

/** Where agents work, and who keeps count of them. */
export interface AgentContext
  extends Pick<AgentRequest, "cwd" | "repository" | "subfolder" | "env" | "scratch" | "signal" | "onStart"> {
  agent: Agent;
  /** Called before each call, which it may refuse by throwing. Gives the dollars that are left, if limited. */
  admit(): number | undefined;
  /** Called after each call, with the facts for the audit trail. */
  account(usage: Usage, facts: JsonObject): void;
  /** Starts to watch `cwd`, for a reader that cannot be confined. What it gives names all that has changed since. */
  watch?(): Promise<() => Promise<string[]>>;
}

export interface Question<Output> {
  prompt: string;
  task?: AgentRequest["task"];
  /** What is wrong with an output that has the right shape. */
  problems?(output: Output): string[];
}

/** @throws {ToolError} with the remedy. */
export async function ask<Output>(
  context: AgentContext,
  role: RoleDefinition<Output>,
  question: Question<Output>,
): Promise<Output> {
  const schema = toJsonSchema(role.output, "input");
  let prompt = question.prompt;
  for (let isRetry = false;; isRetry = true) {
    const reply = await callOnce(context, role, { prompt: redactText(prompt), schema, task: question.task });
    if ("error" in reply) throw reply.error;
    const answer = "output" in reply ? reply.output : undefined;
    const parsed = role.output.safeParse(forgiving(answer, schema));
    let problems: string[];
    if ("unreadable" in reply) problems = [reply.unreadable];
    else if (!parsed.success) {
      problems = parsed.error.issues.map(({ path, message }) => `${path.join(".") || "output"}: ${message}`);
    } else {
      const output = redact(parsed.data);
      problems = question.problems?.(output) ?? [];
      if (problems.length === 0) return output;
    }
    if (isRetry) {
      const message = `The ${role.name} twice gave invalid output: ${clip(redactText(problems.join("; ")), 800)}. ` +
        "Try again, or use another model or agent.";
      throw agentError("AGENT_OUTPUT_INVALID", message);
    }
    prompt = [
      question.prompt,
      "# Your last answer was refused",
      problems.slice(0, 30).map((problem) => `- ${problem}`).join("\n"),
      answer === undefined || isTooDeep(answer) ? "" : data("your last answer", clip(JSON.stringify(answer), 30_000)),
      `Answer again in full, with these errors put right.${
        role.readOnly ? "" : " Your changes to files are still there."
      }`,
    ].filter(Boolean).join("\n\n");
  }
}

async function callOnce(
  context: AgentContext,
  { name: role, readOnly, instructions }: RoleDefinition<unknown>,
  request: Pick<AgentRequest, "prompt" | "schema" | "task">,
): Promise<AgentReply> {
  const { agent, cwd, repository, subfolder, env, scratch, signal, onStart } = context;
  if (signal.aborted) throw cancelled();
  const budgetUsd = context.admit();
  const changes = readOnly && !agent.confined ? await context.watch?.() : undefined;
  const start = performance.now();
  const place = { cwd, repository, subfolder, env, scratch };
  const reply = await agent.call({ ...request, ...place, role, readOnly, instructions, signal, onStart, budgetUsd })
    .catch((error): AgentReply => {
      if (error instanceof ToolError) return { ...NO_USAGE, error };
      throw error;
    });
  const wasStopped = "error" in reply && (signal.aborted || isShuttingDown());
  context.account({ costUsd: reply.costUsd, tokens: reply.tokens }, {
    role,
    task_id: request.task?.id,
    cost_usd: reply.costUsd,
    tokens: reply.tokens ?? undefined,
    duration_ms: Math.round(performance.now() - start),
    error: wasStopped ? "CANCELLED" : "error" in reply ? reply.error.code : undefined,
  });
  if (wasStopped) throw cancelled();
  const changed = await changes?.() ?? [];
  if (changed.length === 0) return reply;
  const message = `The ${role} is read-only, but it changed files: ${listed(changed)}. ` +
    "Make the agent command honour read_only, then try again.";
  throw agentError("AGENT_WROTE", message);
}

/** Models send JSON inside a string, `null` for what they leave out, and enumerations in any case. */
function forgiving(output: unknown, schema: JsonSchema): unknown {
  const value = typeof output === "string" ? tryParseJson(output) ?? output : output;
  return isObject(value) ? decodeArguments(value, schema) : value;
}

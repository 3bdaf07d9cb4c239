import { UsageError } from "../../shared/cli/program.ts";
import type { Environment } from "../../shared/platform.ts";
import type { CommandLine } from "../../shared/process/own_command.ts";
import { runCommand } from "../../shared/process/run_command.ts";
import { passOnStderr, warn } from "../notices.ts";
import { byLine, Peer } from "../peer.ts";
import type { Permissions } from "../settings.ts";
import { asPlainText, JsonStream, speaksStreamJson } from "./chat_stream.ts";
import { describeUnmounted } from "./evidence.ts";
import { sweepProfiles, writeProfile } from "./kiro_profile.ts";
import { KILL_AFTER_MS, KIRO, type Turn, TurnError, unlessAborted } from "./turn.ts";

/** The prompt is one argument, and Linux allows an argument 128 KiB. */
const MAX_PROMPT_BYTES = 100_000;

const MCP_DID_NOT_START = 3;
const PROFILE_NOT_FOUND = 4;

/**
 * @param permissions Those that the user chose, if any.
 * @throws {UsageError} for what this transport cannot carry.
 */
export function checkChatRequest(prompt: string, permissions: Permissions | undefined): void {
  const refuse = (what: string): UsageError => new UsageError(`The chat transport ${what}. Use --transport acp.`);
  if (permissions && permissions !== "all") {
    throw refuse(`cannot answer permission requests, so --permissions ${permissions} is impossible`);
  }
  if (new TextEncoder().encode(prompt).length > MAX_PROMPT_BYTES) throw refuse("takes a prompt of 100 KB at most");
  if (prompt.includes("\0")) throw refuse("cannot carry a NUL character");
  if (!permissions) {
    warn(
      "Over chat, kiro may touch files outside the project. Use --transport acp, or accept it with --permissions all.",
    );
  }
}

/** Runs one turn through `kiro-cli chat`. @throws {TurnError} for any ending but a good one. */
export async function runOverChat(turn: Turn, env: Environment): Promise<void> {
  const { mount, activity, signal } = turn;
  const [program, ...ownArgs]: CommandLine = turn.agent ?? [KIRO];
  await sweepProfiles(env);
  const version = await runCommand(program, [...ownArgs, "--version"], { timeoutMs: turn.startUpLimitMs, signal });
  const asJson = speaksStreamJson(version.stdout || version.stderr);
  if (mount && !asJson) mount.evidence.onEvent = (event) => activity.relayedCall(event);

  const profile = mount && writeProfile(mount.launch, env);
  const command: CommandLine = [program, ...ownArgs, ...chatArguments(turn, profile?.name, asJson)];
  try {
    await chat(command, turn, asJson);
  } catch (error) {
    // Plain text does not tell kiro's own tools from talk, so any output counts as work done.
    const hasWorked = mount?.evidence.latest("call") || activity.hasUsedTools || (!asJson && activity.hasSpoken);
    if (!(error instanceof TurnError) || error.fault !== "notMounted" || hasWorked) throw error;
    warn("kiro could not start the mount. Trying once more.");
    await chat(command, turn, asJson);
  } finally {
    profile?.remove();
  }
}

function chatArguments({ prompt, model, effort }: Turn, profile: string | undefined, asJson: boolean): string[] {
  return [
    ...["chat", "--no-interactive", "--trust-all-tools", "--agent-engine", "v2"],
    ...profile ? ["--agent", profile, "--require-mcp-startup"] : [],
    ...model === undefined || model === "auto" ? [] : ["--model", model],
    ...effort === undefined ? [] : ["--effort", effort],
    ...asJson ? ["--output-format", "stream-json"] : [],
    prompt.startsWith("-") ? ` ${prompt}` : prompt,
  ];
}

async function chat(command: CommandLine, { activity, signal, mount }: Turn, asJson: boolean): Promise<void> {
  signal.throwIfAborted();
  const stream = asJson ? new JsonStream(activity) : undefined;
  const kiro = new Peer(command, {
    stdin: "null",
    readStdout: stream ? byLine((line) => stream.take(line)) : asPlainText(activity),
    onStderr: stream ? undefined : passOnStderr,
  });
  const status = await unlessAborted(kiro.ended, signal).finally(() => kiro.stop(0, KILL_AFTER_MS));
  const ending = [stream?.problem, `kiro ${kiro.describeEnd(status)}`].filter(Boolean).join(" ");
  if (status.code === MCP_DID_NOT_START && mount) {
    const cause = mount.evidence.latest("unmounted");
    const problem = cause ? describeUnmounted(cause) : "A required MCP server did not start.";
    throw new TurnError("notMounted", `${problem} ${ending}`);
  }
  if (status.code === PROFILE_NOT_FOUND) {
    throw new TurnError("failure", `The agent profile in ~/.kiro/agents was not found. ${ending}`);
  }
  if (!status.success) throw new TurnError("failure", ending);
  stream?.check();
}

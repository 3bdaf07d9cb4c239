import { choiceOption } from "../../shared/cli/option_values.ts";
import { type Invocation, UsageError } from "../../shared/cli/program.ts";
import { readStdin } from "../../shared/cli/read_stdin.ts";
import { decodeText } from "../../shared/storage/text_file.ts";
import { quote } from "../../shared/values.ts";
import type { Permissions } from "../settings.ts";
import type { Turn } from "./turn.ts";

export type Request = Pick<Turn, "prompt" | "agent" | "model" | "effort"> & {
  permissions?: Permissions;
  expected?: string;
};

/** What the command line of `run` asks for. @throws {UsageError} */
export async function readRequest(invocation: Invocation): Promise<Request> {
  const { operands, afterDashes } = invocation;
  const [given, extra] = operands.slice(0, operands.length - afterDashes.length);
  if (given === undefined) throw new UsageError("Give a prompt, or - to read it from stdin.");
  if (extra !== undefined) {
    throw new UsageError(`Unexpected argument ${quote(extra)}. Put the prompt in quotes, and the agent after --.`);
  }
  const permissions = choiceOption(invocation, "permissions", ["project", "all", "mount"]);
  const expected = invocation.value("expect")?.trim();
  if (expected !== undefined && !/^[^/\s]+\/[^/\s]+\/[^/\s]+$/.test(expected)) {
    throw new UsageError(`--expect needs three ids, as in M001/S01/T01, not ${quote(expected)}.`);
  }
  const prompt = given === "-" ? decodeText(await readStdin()) : given;
  if (!prompt.trim()) throw new UsageError("The prompt is empty. Say what the agent should do.");

  const [program, ...args] = afterDashes;
  return {
    prompt,
    agent: program ? [program, ...args] : undefined,
    model: invocation.value("model") || undefined,
    effort: invocation.value("effort") || undefined,
    permissions,
    expected,
  };
}

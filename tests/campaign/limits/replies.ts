// What must hold of a reply.
import type { JsonObject } from "../../../src/shared/values.ts";
import type { McpClient } from "../../support/mcp_client.ts";
import type { CommandResult } from "../../support/scratch.ts";
import { expect, expectSame } from "../expect.ts";
import { storedIn } from "../faults/stored.ts";
import { readTree } from "../faults/tree.ts";
import type { Capped } from "./capped.ts";

const MAX_REPLY_CHARACTERS = 10_000;

export function expectShort(reply: unknown): void {
  const { length } = JSON.stringify(reply);
  expect(length <= MAX_REPLY_CHARACTERS, `A reply has ${length} characters`);
}

/** Gives the refusal's message. */
export async function expectRefusal(
  capped: Capped,
  client: McpClient,
  tool: string,
  args: JsonObject,
): Promise<string> {
  const before = storedIn(readTree(capped.project.root));
  const { kind, message } = await client.error(tool, args);
  expect(kind === "validation" && message.length < 1000, `${tool} gave ${kind}: ${message}`);
  expectSame(storedIn(readTree(capped.project.root)), before, "A refused call changed the files");
  return message;
}

export function expectExit({ code, stdout, stderr }: CommandResult, wanted: number, said: RegExp = /^/): void {
  const ending = `${stdout.slice(-250)} ${stderr.slice(-250)}`;
  expect(code === wanted && said.test(stdout + stderr), `It exited with ${code}: ${ending}`);
}

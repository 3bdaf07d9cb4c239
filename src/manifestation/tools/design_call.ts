// What the tools that call a design agent have in common.
import * as z from "zod";
import { redactText } from "../../shared/storage/redact.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import type { Call } from "../../shared/tools/define_tool.ts";
import { attempt } from "../../shared/try_fs.ts";
import type { Context } from "../context.ts";
import { inBackground } from "../design/background_call.ts";
import type { DesignSession } from "../design/consult.ts";
import { projectPath, readProject } from "../project/project.ts";
import { locateProject } from "../project/registry.ts";
import { reply, replySchema } from "../project/views.ts";
import { changeProject } from "./project_access.ts";

export const waitSeconds = z.number().min(0).optional();

export const designReplySchema = replySchema.extend({
  /** Set while the agent is still at work. The reply's lists are then empty. */
  working: z.literal(true).optional(),
});

export type DesignReply = z.infer<typeof designReplySchema>;

export function stillWorking(tool: string): Pick<DesignReply, "next" | "working"> {
  return {
    working: true,
    next: `The agent is still working. Call ${tool} again with the same arguments to wait for it.`,
  };
}

/** Changes a project in the background. If the wait ends first, the reply says so, with `meanwhile` as its data. */
export async function changeDesign<Data>(
  context: Context,
  call: Call,
  request: { tool: string; projectId: string; input: unknown; waitSeconds?: number; meanwhile: NoInfer<Data> },
  change: (session: DesignSession) => Promise<DesignReply & Data>,
): Promise<DesignReply & Data> {
  const { env, agent } = context;
  const ref = locateProject(env, context.cwd, request.projectId);
  const result = await inBackground(call, {
    ...request,
    key: JSON.stringify([request.tool, ref]),
    version: () => attempt(() => readTextFile(projectPath(ref, "state.json"))),
    work: (call) => changeProject(context, ref.id, call, (project) => change({ env, agent, project, call })),
  });
  return result ?? { ...reply(readProject(ref)), ...stillWorking(request.tool), ...request.meanwhile };
}

/** What the user typed, as it may be stored and shown to an agent. */
export function withoutSecrets(call: Call, text: string): string {
  const redacted = redactText(text);
  if (redacted !== text) call.warn("A secret in that text was replaced, so it is neither stored nor sent to an agent.");
  return redacted;
}

import { join } from "node:path";
import type { Step } from "../../tests/support/gsd/kiro_script.ts";
import { COMPLETION, StandIns, TASK } from "../../tests/support/gsd/stand_ins.ts";
import type { Scratch } from "../../tests/support/scratch.ts";
import { chapter, exhibit, step } from "./narration.ts";

const NAME = "gsd-workflow";
const EDIT: Step = { edit: "hello.txt", content: "Hello\n" };

async function show(project: Scratch, gsd: StandIns, args: string[], expectedCode: number): Promise<void> {
  const { code, stdout, stderr } = await project.run(NAME, args, { env: gsd.env });
  const typed = args.map((arg) => arg.includes(" ") ? `"${arg}"` : arg).join(" ");
  exhibit(`${NAME} ${typed} (exit ${code})`, (stdout + stderr).replaceAll(project.outer, "…"));
  if (code !== expectedCode) throw new Error(`${NAME} should have exited with ${expectedCode}.`);
  console.log();
}

export default async function demoGsdWorkflow(project: Scratch): Promise<void> {
  chapter("gsd-workflow: mount GSD's server, and prove that a completion landed");
  step("GSD and kiro are scripted stand-ins here. The project has a .gsd folder and no other set-up.");
  const gsd = new StandIns(project, { mode: "current" });
  await show(project, gsd, ["discover", "--probe"], 0);

  step('The agent edits a file and says "done", but never tells GSD.');
  gsd.setKiro({ steps: [EDIT, { say: "Done. T01 is complete." }] });
  await show(project, gsd, ["run", "Finish T01", "--expect", TASK], 4);

  step("This time it calls GSD. It sends no idempotency key, so the relay adds the one that GSD demands.");
  gsd.setKiro({ steps: [EDIT, { call: "gsd_task_complete", arguments: COMPLETION }, { say: "Done." }] });
  await show(project, gsd, ["run", "Finish T01", "--expect", TASK], 0);

  step("An agent that has the relay as an ordinary MCP server tries to complete T02 with no verification.");
  const client = await project.connect(NAME, { env: gsd.env });
  const unverified = { ...COMPLETION, taskId: "T02", verification: "" };
  await client.request("tools/call", { name: "gsd_task_complete", arguments: unverified });
  await client.close();
  const log = await Deno.readTextFile(join(project.home, ".local", "state", NAME, "events.jsonl"));
  exhibit("~/.local/state/gsd-workflow/events.jsonl", log.replaceAll(project.outer, "…"));
}

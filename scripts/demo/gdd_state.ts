import type { Scratch } from "../../tests/support/scratch.ts";
import { chapter, exhibit, step } from "./narration.ts";

export default async function demoGddState(project: Scratch): Promise<void> {
  chapter("gdd-state: a design pipeline, from brief to verify");
  step((await project.run("gdd-state", ["init", "--cycle", "tide-tables"])).stdout.trim());
  const server = await project.connect("gdd-state");

  async function enter(to: string): Promise<void> {
    const reply = await server.call("transition_stage", { to });
    step(`transition_stage to ${to}: ${reply.success ? "passed" : `vetoed. ${reply.error.message}`}`);
  }

  async function record(tool: string, args: object): Promise<void> {
    await server.data(tool, args);
    step(`${tool} ${JSON.stringify(args)}`);
  }

  await enter("explore");
  await record("probe_connections", { probe_results: [{ name: "gdd-state", status: "available" }] });
  await enter("plan");
  await record("add_must_have", { text: "The chart layout fits a phone" });
  await enter("design");
  await record("add_decision", { text: "Heights are in metres", status: "locked" });
  await enter("design");
  await record("add_must_have", { id: "M-1", status: "pass" });
  await enter("verify");
  await record("add_blocker", { text: "The licence for the gauge data is unclear" });
  await server.close();

  exhibit(".design/STATE.md", project.read(".design/STATE.md"));
  const events = project.readJsonLines(".design/telemetry/events.jsonl");
  exhibit("Its events", events.map(({ type, payload }) => `${type} ${JSON.stringify(payload)}`).join("\n"));
  await project.git("add", "--all");
  await project.git("commit", "--quiet", "--message", "Take the design to verify");
}

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Scratch } from "../../tests/support/scratch.ts";
import { chapter, exhibit, step } from "./narration.ts";

export default async function demoThroughline(project: Scratch): Promise<void> {
  async function throughline(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await project.run("throughline", args);
    if (code !== 0) throw new Error(`throughline ${args.join(" ")} failed: ${stderr}`);
    return stdout || "(nothing: this project has no state until the other parts of the demo have run)";
  }

  chapter("throughline: where it all stands");
  step("The servers' events are one timeline, and the brief is what an agent reads after losing its context.");
  exhibit("throughline events --limit 12", await throughline("events", "--limit", "12"));
  exhibit("throughline brief", await throughline("brief"));
  const report = join(project.outer, "report.html");
  await throughline("report", report);
  exhibit("throughline report wrote all of this as one page. Open it in a browser", pathToFileURL(report).href);
}

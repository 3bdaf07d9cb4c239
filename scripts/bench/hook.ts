import { sha256 } from "../../src/shared/storage/hash.ts";
import { formatJson } from "../../src/shared/storage/json_file.ts";
import type { JsonObject } from "../../src/shared/values.ts";
import { withScratch } from "../../tests/support/scratch.ts";
import type { Flavour } from "../lib/executables.ts";
import { MadeUpText } from "./decision_state/made_up_store.ts";
import { interleave, Report, type Sampler, timed } from "./measure.ts";
import { MEMORY_SERVER, memoryServer } from "./memory_server.ts";
import { startUpSampler } from "./start_up.ts";

const DECISIONS = 1_000;

/** Each call is in a new conversation, so that it has a decision to tell and a mark to write. */
export async function benchHook(flavours: Flavour[], rounds: number): Promise<void> {
  const report = new Report(`throughline hook on 1,000 decisions, spawn to exit, beside the start of ${MEMORY_SERVER}`);
  for (const flavour of flavours) {
    await withScratch(flavour, async (project) => {
      const text = new MadeUpText();
      const decisions = Array.from({ length: DECISIONS }, () => text.decision());
      for (const [n, decision] of decisions.entries()) {
        // Each governs a file of its own, with the hash by which that file would be followed.
        const path = `src/${n}/main.ts`;
        project.write(path, decision.title);
        const file_hashes = [{ path, sha256: await sha256(decision.title) }];
        project.write(`.claude-state/decisions/${n}.json`, formatJson({ ...decision, files: [path], file_hashes }));
      }
      const title = decisions[7]?.title ?? "";
      const sampler = (event: JsonObject): Sampler => () =>
        timed(async () => {
          const input = JSON.stringify({ session_id: crypto.randomUUID(), cwd: project.root, ...event });
          const { stdout } = await project.run("throughline", ["hook"], { input });
          if (!stdout.includes(title)) throw new Error(`The hook did not give "${title}": ${stdout}`);
        });
      const startPeer = startUpSampler(await memoryServer(project));
      const [peer = [], read = [], prompt = []] = await interleave([
        async () => (await startPeer()).ms,
        sampler({ hook_event_name: "PreToolUse", tool_input: { file_path: project.path("src/7/main.ts") } }),
        sampler({ hook_event_name: "UserPromptSubmit", prompt: `Please look into ${title}` }),
      ], rounds);
      report.ratio(`a file is read, ${flavour}`, read, peer, "ms", 0.75);
      report.ratio(`a prompt, ${flavour}`, prompt, peer, "ms", 0.75);
    });
  }
  report.print();
}

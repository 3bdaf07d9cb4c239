import { join } from "node:path";
import { executableName } from "../../src/shared/platform.ts";
import { clip } from "../../src/shared/values.ts";
import { bundleAround } from "../../scripts/lib/bundle.ts";
import { findCompiler } from "../../scripts/lib/compiler.ts";
import { executableNamed, ROOT, withTemporaryFolder } from "../support/build.ts";
import { withScratch } from "../support/scratch.ts";
import { JOB_HANG_MS } from "./part.ts";
import type { Tally } from "./tally.ts";

/** Runs one job in a process and a scratch project of its own. A crash or a hang is a finding under `label`. */
export type Ask = (label: string, args: string[]) => Promise<Tally>;

/** Compiles the harness with the compiler and the permissions of `throughline`. It never goes into dist/. */
export function withHarness<T>(work: (ask: Ask) => Promise<T>): Promise<T> {
  return withTemporaryFolder(async (folder) => {
    // Under this name, what it registers with a client counts as the product's own.
    const [bundle, harness] = [join(folder, "harness.js"), join(folder, executableName("throughline"))];
    await bundleAround("throughline", join(ROOT, "tests", "campaign", "harness.ts"), bundle);
    await (await findCompiler()).compile(bundle, harness, executableNamed("throughline").permissions);
    return await work((label, args) => runJob(harness, label, args));
  });
}

function runJob(harness: string, label: string, args: string[]): Promise<Tally> {
  return withScratch("binary", async ({ root, outer, home, env }) => {
    const temporary = join(outer, "tmp");
    Deno.mkdirSync(temporary);
    const signal = AbortSignal.timeout(JOB_HANG_MS);
    const { success, stdout, stderr } = await new Deno.Command(harness, {
      args,
      cwd: root,
      env: { ...env, TMPDIR: temporary, XDG_STATE_HOME: join(home, "state"), NO_COLOR: "1" },
      clearEnv: true,
      stdin: "null",
      signal,
    }).output();
    if (success) return JSON.parse(new TextDecoder().decode(stdout));
    const problem = signal.aborted ? "it hung" : `the harness stopped: ${clip(new TextDecoder().decode(stderr), 600)}`;
    return { counts: {}, findings: [`${label}: ${problem}`] };
  });
}

// Commands that go on until they are stopped.
import { readLines } from "../../src/shared/lines.ts";
import { commandLine } from "./build.ts";
import type { Scratch } from "./scratch.ts";

export interface Running {
  /** The next line of its stdout. Rejects, with its stderr, if it ends first. */
  nextLine(): Promise<string>;
  signal(name: Deno.Signal): void;
  /** Gives the exit code. */
  stop(): Promise<number>;
}

/** Runs a command of `throughline` for as long as `work` takes. */
export async function whileRunning<T>(
  project: Scratch,
  args: string[],
  work: (run: Running) => Promise<T>,
): Promise<T> {
  const [program, ...leading] = commandLine("throughline", project.flavour);
  const place = { cwd: project.root, env: project.env, clearEnv: true };
  const pipes = { stdin: "null", stdout: "piped", stderr: "piped" } as const;
  const child = new Deno.Command(program, { args: [...leading, ...args], ...place, ...pipes }).spawn();
  const stderr = new Response(child.stderr).text();
  const lines = readLines(child.stdout, Infinity);
  let stopped: Promise<number> | undefined;
  const run: Running = {
    async nextLine(): Promise<string> {
      const { value, done } = await lines.next();
      if (done) throw new Error(`throughline ${args.join(" ")} ended: ${await stderr}`);
      return String(value);
    },
    signal: (name) => child.kill(name),
    stop: () =>
      stopped ??= (async () => {
        try {
          child.kill("SIGINT");
        } catch {
          // It had already exited.
        }
        const [{ code }] = await Promise.all([child.status, stderr, Array.fromAsync(lines)]);
        return code;
      })(),
  };
  try {
    return await work(run);
  } finally {
    await run.stop();
  }
}

export function withDashboard<T>(project: Scratch, work: (url: string, run: Running) => Promise<T>): Promise<T> {
  return whileRunning(project, ["dashboard"], async (run) => await work(await run.nextLine(), run));
}

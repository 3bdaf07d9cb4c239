// Runs one of the plan's commands and reads what it says.
import { join, resolve } from "node:path";
import { findBash } from "../../shared/process/bash.ts";
import { runCommand } from "../../shared/process/run_command.ts";
import { isShuttingDown } from "../../shared/process/shutdown.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { leadsInside } from "../../shared/storage/paths.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { fileSignature } from "../checkout/watch.ts";
import { cancelled } from "../workspace/mod.ts";
import { projectVariables, testTimeoutMs, type Variables } from "../settings.ts";
import { readResults, type Results } from "./runners.ts";

export interface Ran {
  command: string;
  cwd: string;
  code: number;
  timedOut: boolean;
  /** Both streams in order, without colours. The middle of a long one is left out. */
  output: string;
  results: Results | undefined;
}

const MAX_OUTPUT_BYTES = 1024 * 1024;
const LARGEST_FILE_BYTES = 8 * 1024 * 1024;

/** Waits for the line that is sent once the pid is on record, so that a crash cannot leave an unknown orphan. */
const PROLOGUE = "read -r _ || exit; exec </dev/null 2>&1; ";

export class Shell {
  readonly bash: string;
  readonly #env: Variables;
  readonly #timeoutMs: number;
  readonly #control: { signal?: AbortSignal; onStart?(pid: number): void };

  /** @throws {ToolError} `SHELL_NOT_FOUND` */
  constructor(env: Variables, control: { signal?: AbortSignal; onStart?(pid: number): void } = {}) {
    this.bash = findBash(env);
    this.#env = { ...projectVariables(env), CI: "1" };
    this.#timeoutMs = testTimeoutMs(env);
    this.#control = control;
  }

  /** @throws {ToolError} `CANCELLED`, since a command that we stopped has not failed. */
  async run(command: string, cwd: string): Promise<Ran> {
    const reports = (command.match(/[\w./-]+\.xml\b/g) ?? []).map((path) => [path, fileSignature(join(cwd, path))]);
    const { code, ending, stdout, stderr } = await runCommand(this.bash, [
      "-o",
      "pipefail",
      "-c",
      PROLOGUE + command,
    ], {
      cwd,
      env: this.#env,
      input: "\n",
      timeoutMs: this.#timeoutMs,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      ...this.#control,
    });
    if (ending === "cancelled" || isShuttingDown()) throw cancelled();
    const timedOut = ending === "timed_out";
    const output = plainText(stdout + stderr);
    const written = reports.filter(([path = "", before]) => fileSignature(join(cwd, path)) !== before);
    const results = readResults(output) ?? readResults(written.map(([path = ""]) => readSource(cwd, path)).join("\n"));
    return { command, cwd, code, timedOut, output, results };
  }
}

/** A text file inside `folder`, if there is one of a sensible size. */
export function readSource(folder: string, path: string): string | undefined {
  try {
    const file = resolve(folder, path);
    const info = leadsInside(folder, path) ? statIfPresent(file) : undefined;
    return info?.isFile && info.size <= LARGEST_FILE_BYTES ? readTextFile(file) : undefined;
  } catch {
    // The path may be a test's name that only looks like one.
    return undefined;
  }
}

/** Cuts very long lines too, on which the patterns that read output would take quadratic time. */
export function plainText(output: string): string {
  return output.split(/\r\n?|\n/).map((line) => line.length > 2000 ? `${line.slice(0, 2000)}…` : line).join("\n")
    // deno-lint-ignore no-control-regex
    .replace(/\x1b\[[0-9;?]*[A-Za-z]/g, "");
}

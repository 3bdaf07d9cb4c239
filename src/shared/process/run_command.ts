import { finishesWithin } from "../time.ts";
import { BoundedOutput } from "./bounded_output.ts";
import { startChild } from "./child.ts";

export interface RunOptions {
  cwd?: string;
  /** The child's whole environment. The default is ours. */
  env?: Record<string, string>;
  /** Written to stdin, which is then closed. */
  input?: string;
  timeoutMs?: number;
  /** Aborting it kills the command and all that it started. */
  signal?: AbortSignal;
  /** For each stream. Past it, the middle is left out. */
  maxOutputBytes?: number;
  /** Called as soon as the command has a process, before it gets its input. */
  onStart?(pid: number): void;
}

export interface RunResult {
  code: number;
  ending: "exited" | "timed_out" | "cancelled";
  stdout: string;
  stderr: string;
  truncated: boolean;
}

const DEFAULT_MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

/** A descendant that left the process group may hold the pipes open for ever. */
const PIPE_GRACE_MS = 1000;

/** Runs a command to its end, with no shell. @throws {ToolError} if it cannot be started. */
export async function runCommand(
  command: string,
  args: readonly string[],
  options: RunOptions = {},
): Promise<RunResult> {
  const { cwd, env, input, timeoutMs, signal, maxOutputBytes = DEFAULT_MAX_OUTPUT_BYTES } = options;
  const child = startChild(command, args, { cwd, env, stdin: input === undefined ? "null" : "piped" });
  options.onStart?.(child.process.pid);
  let ending: RunResult["ending"] = "exited";
  const stopAs = (reason: RunResult["ending"]) => (): void => {
    if (ending === "exited") ending = reason;
    child.stop();
  };
  const cancel = stopAs("cancelled");
  const timer = timeoutMs === undefined ? undefined : setTimeout(stopAs("timed_out"), timeoutMs);
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);

  const stdout = collect(child.process.stdout, maxOutputBytes);
  const stderr = collect(child.process.stderr, maxOutputBytes);
  const fed = input === undefined ? undefined : feed(child.process.stdin, input);
  const { code } = await child.exited;
  clearTimeout(timer);
  signal?.removeEventListener("abort", cancel);

  if (!await finishesWithin(Promise.all([stdout.done, stderr.done, fed]), PIPE_GRACE_MS)) {
    await Promise.all([stdout.abandon(), stderr.abandon()]);
  }
  const truncated = stdout.output.truncated || stderr.output.truncated;
  return { code, ending, stdout: stdout.output.text(), stderr: stderr.output.text(), truncated };
}

export interface Collector {
  output: BoundedOutput;
  done: Promise<void>;
  abandon(): Promise<void>;
}

/** Reads a stream to its end in bounded memory. */
export function collect(stream: ReadableStream<Uint8Array>, maxBytes: number): Collector {
  const output = new BoundedOutput(maxBytes);
  const reader = stream.getReader({ mode: "byob" });
  async function pump(): Promise<void> {
    // One buffer for every read, or memory would grow with the speed of the output.
    let next = await reader.read(new Uint8Array(64 * 1024));
    for (; !next.done; next = await reader.read(new Uint8Array(next.value.buffer))) output.add(next.value);
  }
  return { output, done: pump(), abandon: () => reader.cancel() };
}

/** Writes `input` to a child and closes its stdin. */
export async function feed(stdin: WritableStream<Uint8Array>, input: string): Promise<void> {
  const writer = stdin.getWriter();
  try {
    await writer.write(new TextEncoder().encode(input));
    await writer.close();
  } catch {
    // The command did not read its input. Its exit code tells whether that matters.
  }
}

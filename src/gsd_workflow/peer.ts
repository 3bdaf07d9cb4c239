// A child that speaks in lines: GSD's server, or an agent.
import { type Line, readLines } from "../shared/lines.ts";
import { type Child, type ChildOptions, startChild } from "../shared/process/child.ts";
import { descendantsOf, signalGroup, signalIfAlive } from "../shared/process/kill_tree.ts";
import type { CommandLine } from "../shared/process/own_command.ts";
import { redactText } from "../shared/storage/redact.ts";
import { finishesWithin } from "../shared/time.ts";
import { notice } from "./notices.ts";

/** The ACP SDK has the same limit. Relaying a line takes up to ten times its size in memory. */
export const MAX_PEER_LINE_BYTES: number = 32 * 1024 * 1024;

const STDERR_SHOWN_CHARS = 1000;
/** More is kept than shown, so that a secret at the cut is still whole when it is redacted. */
const STDERR_KEPT_CHARS = 16_000;

/** A descendant that left the process group may hold the pipes open for ever. */
const PIPE_GRACE_MS = 1000;

export interface PeerOptions extends Pick<ChildOptions, "cwd" | "env" | "stdin" | "shutdownGraceMs"> {
  /** Takes all that the child prints. */
  readStdout(stdout: ReadableStream<Uint8Array>): Promise<void>;
  onStderr?(text: string): Promise<void>;
}

export class Peer {
  /** Resolves once the child has gone and what it printed has been handled. */
  readonly ended: Promise<Deno.CommandStatus>;
  readonly #child: Child;
  readonly #stdin: WritableStreamDefaultWriter<Uint8Array> | undefined;
  #stderrTail = "";
  #wasSignalled = false;

  /** @throws {ToolError} if it cannot be started. */
  constructor([program, ...args]: CommandLine, { readStdout, onStderr, stdin = "piped", ...options }: PeerOptions) {
    this.#child = startChild(program, args, { ...options, stdin });
    const { process, exited } = this.#child;
    this.#stdin = stdin === "piped" ? process.stdin.getWriter() : undefined;
    const read = Promise.allSettled([readStdout(process.stdout), this.#readStderr(process.stderr, onStderr)]);
    this.ended = exited.then(async (status) => {
      await finishesWithin(read, PIPE_GRACE_MS);
      return status;
    });
  }

  get pid(): number {
    return this.#child.process.pid;
  }

  /** Whether it had to be told to stop by a signal. */
  get wasSignalled(): boolean {
    return this.#wasSignalled;
  }

  /** How it ended and the end of its stderr, for an error message. */
  describeEnd({ code, signal }: Deno.CommandStatus): string {
    return `${signal ? `was ended by ${signal}` : `exited with code ${code}`}.${this.describeStderr()}`;
  }

  describeStderr(): string {
    const tail = redactText(this.#stderrTail).slice(-STDERR_SHOWN_CHARS).trim().replace(/\s*\n\s*/g, " | ");
    return tail && ` Its stderr ended: ${tail}`;
  }

  /** Never fails: a child that no longer reads is noticed by its exit. */
  async send(line: string): Promise<void> {
    await this.#stdin?.write(new TextEncoder().encode(`${line}\n`)).catch(() => {});
  }

  /** Takes effect after all that has been sent. */
  closeInput(): void {
    this.#stdin?.close().catch(() => {});
  }

  /** Waits `signalAfterMs` for it to leave, signals its group, and kills all that it started `killAfterMs` later. */
  async stop(signalAfterMs: number, killAfterMs: number, signal: Deno.Signal = "SIGTERM"): Promise<void> {
    // Listed now: once the child has gone, nothing links them to it.
    const descendants = descendantsOf(this.pid);
    if (!await finishesWithin(this.#child.exited, signalAfterMs)) {
      this.#wasSignalled = true;
      signalGroup(this.pid, signal);
      await finishesWithin(this.#child.exited, killAfterMs);
    }
    await this.#child.stop();
    for (const descendant of descendants) signalIfAlive(descendant, "SIGKILL");
    await this.ended;
  }

  async #readStderr(stderr: ReadableStream<Uint8Array>, onStderr: PeerOptions["onStderr"]): Promise<void> {
    const decoder = new TextDecoder();
    let held = "";
    for await (const chunk of stderr) {
      const text = decoder.decode(chunk, { stream: true });
      this.#stderrTail = (this.#stderrTail + text).slice(-STDERR_KEPT_CHARS);
      // Whole lines are passed on, so that a secret which arrives in two reads is still redacted.
      held += text;
      const end = held.lastIndexOf("\n") + 1 || (held.length > STDERR_KEPT_CHARS ? held.length : 0);
      if (end > 0) await onStderr?.(held.slice(0, end));
      held = held.slice(end);
    }
    if (held) await onStderr?.(held);
  }
}

type LineHandler<Taken> = (line: Taken) => void | Promise<void>;

/** A `readStdout` that hands over one line at a time, and waits for each. */
export function byLine(onLine: LineHandler<string>): PeerOptions["readStdout"] {
  const take = unlessOversized(onLine);
  return async (stdout) => {
    for await (const line of readLines(stdout, MAX_PEER_LINE_BYTES)) await take(line);
  };
}

export function unlessOversized(onLine: LineHandler<string>): LineHandler<Line> {
  return (line) =>
    typeof line === "string" ? onLine(line) : notice(`A line of over 32 MiB was dropped. It began: ${line.start}`);
}

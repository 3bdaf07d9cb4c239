import { ToolError } from "../errors.ts";
import { hasProcessGroups } from "../platform.ts";
import { finishesWithin } from "../time.ts";
import { messageOf, quote } from "../values.ts";
import { descendantsOf, killTree, signalGroup, signalIfAlive } from "./kill_tree.ts";
import { onShutdown } from "./shutdown.ts";
import { isExecutableFile, which } from "./which.ts";

export interface ChildOptions {
  cwd?: string;
  /** The child's whole environment. The default is ours. */
  env?: Record<string, string>;
  stdin?: "piped" | "null" | "inherit";
  stdout?: "piped" | "null" | "inherit";
  stderr?: "piped" | "null" | "inherit";
  /** When we exit, the child gets SIGTERM and this long before it is killed. The default is to kill it at once. */
  shutdownGraceMs?: number;
}

/** A process in a group of its own. Whatever is left of that group dies when the child exits, or when we do. */
export interface Child {
  /** Use its `pid` and whichever of its streams are piped. */
  readonly process: Deno.ChildProcess;
  readonly exited: Promise<Deno.CommandStatus>;
  /** Sends `signal`, and kills the whole tree once the child has gone or `graceMs` has passed. */
  stop(options?: { signal?: Deno.Signal; graceMs?: number }): Promise<void>;
}

const SETSID_PLACES = ["/usr/bin/setsid", "/bin/setsid"];

/** @throws {ToolError} `COMMAND_NOT_FOUND` or `COMMAND_NOT_STARTED` */
export function startChild(command: string, args: readonly string[], options: ChildOptions = {}): Child {
  const process = spawnInOwnGroup(command, args, options);
  const { pid } = process;
  let running = true;
  const withdraw = onShutdown(() =>
    options.shutdownGraceMs ? stop({ graceMs: options.shutdownGraceMs }) : killTree(pid)
  );
  const exited = process.status.then((status) => {
    running = false;
    withdraw();
    signalGroup(pid, "SIGKILL");
    return status;
  });

  async function stop(
    { signal = "SIGTERM", graceMs = 0 }: { signal?: Deno.Signal; graceMs?: number } = {},
  ): Promise<void> {
    if (running && graceMs > 0 && hasProcessGroups()) {
      // Listed now: once the child has gone, nothing links them to it.
      const descendants = descendantsOf(pid);
      signalIfAlive(pid, signal);
      await finishesWithin(exited, graceMs);
      for (const descendant of descendants) {
        signalGroup(descendant, "SIGKILL");
        signalIfAlive(descendant, "SIGKILL");
      }
    }
    if (running) killTree(pid);
    await exited;
  }

  return { process, exited, stop };
}

function spawnInOwnGroup(command: string, args: readonly string[], options: ChildOptions): Deno.ChildProcess {
  const { cwd, env, stdin = "null", stdout = "piped", stderr = "piped" } = options;
  const path = which(command, env, cwd);
  if (!path) {
    const message = `Cannot find the program ${quote(command)}. Install it, put it on PATH, or give its full path.`;
    throw new ToolError("operation_failed", "COMMAND_NOT_FOUND", message, { command });
  }
  // Deno 1.41 accepts `detached` and ignores it. On 2.x it costs a fork of this whole process.
  const setsid = hasProcessGroups() ? SETSID_PLACES.find(isExecutableFile) : undefined;
  try {
    return new Deno.Command(setsid ?? path, {
      args: setsid ? [path, ...args] : [...args],
      cwd,
      env,
      clearEnv: env !== undefined,
      detached: hasProcessGroups() && !setsid,
      stdin,
      stdout,
      stderr,
    }).spawn();
  } catch (error) {
    const message = `Cannot start ${quote(command)}: ${messageOf(error)}. Check the program and its working folder.`;
    throw new ToolError("operation_failed", "COMMAND_NOT_STARTED", message, { command });
  }
}

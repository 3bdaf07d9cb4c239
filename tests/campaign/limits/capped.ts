// The binaries under a cap on memory and on processor time. The kernel ends one that passes either.
import { binaryPath } from "../../support/build.ts";
import { McpClient } from "../../support/mcp_client.ts";
import type { CommandResult, Scratch } from "../../support/scratch.ts";

const MEMORY_CAP_MIB = 512;
const CPU_CAP_SECONDS = 60;

/** Far too much to be held under the cap. */
export const FLOOD_BYTES: number = (MEMORY_CAP_MIB + 100) << 20;

/** A shell command that prints that much on one line. */
export const FLOOD = `head -c ${FLOOD_BYTES} /dev/zero`;

const UNDER_CAPS = `ulimit -d ${MEMORY_CAP_MIB << 10} && ulimit -t ${CPU_CAP_SECONDS} && exec "$0" "$@"`;

export interface Case {
  name: string;
  /** Throws if something does not hold. */
  check(capped: Capped): Promise<void>;
  /** Too slow for the quick slice. */
  slow?: boolean;
}

export class Capped {
  readonly project: Scratch;
  readonly #clients: McpClient[] = [];

  constructor(project: Scratch) {
    this.project = project;
  }

  serve(name: string, env: Record<string, string> = {}): McpClient {
    const { root } = this.project;
    const client = new McpClient(["sh", "-c", UNDER_CAPS, binaryPath(name)], {
      cwd: root,
      env: { ...this.project.env, ...env },
    });
    this.#clients.push(client);
    return client;
  }

  /** @param feed A shell command whose output is the program's input. */
  run(
    name: string,
    args: string[],
    { feed = "true", env = {} }: { feed?: string; env?: Record<string, string> } = {},
  ): Promise<CommandResult> {
    return this.project.exec(["sh", "-c", `{ ${feed}; } | { ${UNDER_CAPS}; }`, binaryPath(name), ...args], { env });
  }

  /** Some systems accept the cap on memory and do not enforce it, and every case would then pass for nothing. */
  async capHolds(): Promise<boolean> {
    const copy = async (bytes: number): Promise<number> =>
      (await this.project.exec([
        "sh",
        "-c",
        UNDER_CAPS,
        "dd",
        "if=/dev/zero",
        "of=/dev/null",
        `bs=${bytes}`,
        "count=1",
      ]))
        .code;
    return await copy(1 << 20) === 0 && await copy(FLOOD_BYTES) !== 0;
  }

  async stop(): Promise<void> {
    await Promise.all(this.#clients.map((client) => client.kill("SIGTERM")));
  }
}

/** Cases by name, each too slow for the quick slice. */
export function slowCases(checks: Record<string, Case["check"]>): Case[] {
  return Object.entries(checks).map(([name, check]) => ({ name, check, slow: true }));
}

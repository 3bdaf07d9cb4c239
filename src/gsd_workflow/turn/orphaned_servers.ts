import { signalGroup } from "../../shared/process/kill_tree.ts";
import { isDead } from "../../shared/process/liveness.ts";
import { sleep } from "../../shared/time.ts";
import type { JsonObject } from "../../shared/values.ts";

const GRACE_MS = 250;

/** The GSD servers of one turn. An agent that exits takes its relay with it, before the relay can stop its server. */
export class OrphanedServers {
  /** By the pid of the relay. */
  readonly #running = new Map<unknown, number>();

  note({ type, pid, serverPid }: JsonObject): void {
    if (type === "mount" && typeof serverPid === "number" && serverPid > 1) this.#running.set(pid, serverPid);
    else if (type === "exit") this.#running.delete(pid);
  }

  /** Call this often: the pid of a server that has gone may be reused by another process. */
  async dropExited(): Promise<void> {
    for (const [relay, server] of this.#running) if (await isDead(server)) this.#running.delete(relay);
  }

  async stop(): Promise<void> {
    await this.dropExited();
    if (this.#running.size === 0) return;
    for (const server of this.#running.values()) signalGroup(server, "SIGTERM");
    await sleep(GRACE_MS);
    for (const server of this.#running.values()) signalGroup(server, "SIGKILL");
  }
}

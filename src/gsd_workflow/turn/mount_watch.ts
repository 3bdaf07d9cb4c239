import type { JsonObject } from "../../shared/values.ts";
import { KIRO_SERVER_NAME } from "../launches.ts";
import { warn } from "../notices.ts";
import { describeUnmounted } from "./evidence.ts";
import { TurnError } from "./turn.ts";

/** Knows when an ACP agent has GSD's tools. A good session does not show it: an agent opens one without them. */
export class MountWatch {
  readonly #mounted = Promise.withResolvers<void>();
  readonly #failed = Promise.withResolvers<never>();
  /** Rejects with a `TurnError` as soon as the mount is known to have failed. */
  readonly failed: Promise<never> = this.#failed.promise;
  readonly mounted: Promise<void> = this.#mounted.promise;
  /** What is still to happen, in order. */
  readonly #awaited: string[] = [];
  #isReady = false;

  constructor() {
    this.failed.catch(() => {});
  }

  /** A prompt that comes before these two has made kiro exit. */
  expectKiro(): void {
    this.#awaited.push("_kiro.dev/mcp/server_initialized", "_kiro.dev/commands/available");
  }

  onEvent(event: JsonObject): void {
    if (event.type === "unmounted") this.#failed.reject(new TurnError("notMounted", describeUnmounted(event)));
    if (event.type !== "ready" || this.#isReady) return;
    if (event.hasCompletion !== true) warn("GSD's server does not list gsd_task_complete. Check GSD's installation.");
    this.#isReady = true;
    this.#check();
  }

  onNotification(method: string, { serverName = KIRO_SERVER_NAME, error }: JsonObject): void {
    if (serverName !== KIRO_SERVER_NAME) return;
    if (method === "_kiro.dev/mcp/server_init_failure") {
      this.#failed.reject(new TurnError("notMounted", `kiro could not start the mount: ${error}`));
    }
    if (method === this.#awaited[0]) this.#awaited.shift();
    this.#check();
  }

  /** What has not happened yet, for an error message. */
  get missing(): string {
    return this.#isReady ? `kiro did not send ${this.#awaited[0]}` : "the agent did not list the server's tools";
  }

  #check(): void {
    if (this.#isReady && this.#awaited.length === 0) this.#mounted.resolve();
  }
}

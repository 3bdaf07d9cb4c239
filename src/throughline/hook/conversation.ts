import { dirname, join } from "node:path";
import { userBaseFolder } from "../../shared/platform.ts";
import { listFolder, statIfPresent } from "../../shared/storage/files.ts";
import { refuseUnexpanded, removeIfPresent } from "../../shared/storage/folders.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import type { HookInput } from "../clients/hook_input.ts";

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/**
 * The decisions that one conversation has been sent: a folder with an empty file for each. It lies in the user's state
 * folder, since a conversation moves between worktrees. Names are hashes, so nothing of a forgotten record stays behind.
 * Losing a file only repeats a decision, so nothing is synced.
 */
export class Conversation {
  readonly #folder: string;

  private constructor(folder: string) {
    this.#folder = folder;
  }

  /** A subagent has a context of its own, and so is a conversation of its own. */
  static async of({ sessionId, agentId }: HookInput): Promise<Conversation> {
    const state = userBaseFolder("state", Deno.env.toObject());
    if (!state) throw new Error("There is no folder for the hook's state. Set HOME or XDG_STATE_HOME.");
    return new Conversation(
      join(state, "throughline", "conversations", await sha256(`${sessionId}\n${agentId ?? ""}`)),
    );
  }

  async has(key: string): Promise<boolean> {
    return statIfPresent(join(this.#folder, await sha256(key))) !== undefined;
  }

  /** Marks `key` as sent. False if it already was: hooks of parallel tool calls race, and only one may send it. */
  async claim(key: string): Promise<boolean> {
    if (!statIfPresent(this.#folder)) {
      this.#removeOldConversations();
      refuseUnexpanded(this.#folder);
      Deno.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    }
    try {
      Deno.writeFileSync(join(this.#folder, await sha256(key)), new Uint8Array(), { createNew: true });
      return true;
    } catch (error) {
      if (error instanceof Deno.errors.AlreadyExists) return false;
      throw error;
    }
  }

  reset(): void {
    removeIfPresent(this.#folder, { recursive: true });
  }

  #removeOldConversations(): void {
    const parent = dirname(this.#folder);
    for (const { name } of listFolder(parent)) {
      const changed = statIfPresent(join(parent, name))?.mtime?.getTime() ?? Infinity;
      if (changed < Date.now() - KEPT_MS) removeIfPresent(join(parent, name), { recursive: true });
    }
  }
}

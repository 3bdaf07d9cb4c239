import { ToolError } from "../errors.ts";
import { clip, messageOf } from "../values.ts";
import { feed } from "./run_command.ts";
import { which } from "./which.ts";

export interface GitOptions {
  /** Written to stdin. */
  input?: string;
  /** Added to the environment. */
  env?: Record<string, string>;
}

export interface GitResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** Git sets these for hooks and aliases. Inherited, they would point every call at another repository. */
const LOCATION_VARIABLE =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|\w+_PATHSPECS|DIFF_OPTS)$/;

const HOOK_EVENTS = [
  "applypatch-msg",
  "commit-msg",
  "post-applypatch",
  "post-checkout",
  "post-commit",
  "post-index-change",
  "post-merge",
  "post-rewrite",
  "pre-applypatch",
  "pre-auto-gc",
  "pre-commit",
  "pre-merge-commit",
  "pre-push",
  "pre-rebase",
  "prepare-commit-msg",
  "reference-transaction",
];

/** Arguments that stop every hook. Those that newer git reads from its config ignore `core.hooksPath`. */
const NO_HOOKS: readonly string[] = [
  "core.hooksPath=/dev/null",
  ...HOOK_EVENTS.map((event) => `hook.${event}.enabled=false`),
].flatMap((setting) => ["-c", setting]);

/** No monitor, signer or background job runs, and no setting makes git overlook an edit. */
const PLAIN_GIT = [
  "core.fsmonitor=false",
  "core.ignoreStat=false",
  "core.checkStat=default",
  "core.untrackedCache=false",
  "core.quotePath=false",
  "commit.gpgSign=false",
  "log.showSignature=false",
  "gc.auto=0",
  "maintenance.auto=false",
  "submodule.recurse=false",
].flatMap((setting) => ["-c", setting]);

export function withoutGitLocation(env: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATION_VARIABLE.test(name)));
}

/** Git in one folder. Paths are always literal, never patterns. */
export class Git {
  readonly folder: string;
  readonly #program: string;
  readonly #env: Record<string, string>;

  /** @throws {ToolError} `GIT_NOT_FOUND` */
  constructor(folder: string, env: Record<string, string> = Deno.env.toObject()) {
    const program = which("git", env);
    if (!program) {
      throw new ToolError("operation_failed", "GIT_NOT_FOUND", "Cannot find git. Install it and put it on PATH.");
    }
    this.folder = folder;
    this.#program = program;
    this.#env = {
      ...withoutGitLocation(env),
      GIT_LITERAL_PATHSPECS: "1",
      GIT_NO_REPLACE_OBJECTS: "1",
      GIT_OPTIONAL_LOCKS: "0",
      GIT_TERMINAL_PROMPT: "0",
    };
  }

  /** The same git and environment in another folder. */
  in(folder: string): Git {
    return new Git(folder, this.#env);
  }

  /** Gives stdout without its last line ending. @throws {ToolError} `GIT_FAILED` */
  async run(args: readonly string[], options: GitOptions = {}): Promise<string> {
    const { code, stdout, stderr } = await this.attempt(args, options);
    if (code !== 0) throw this.#failure(args, stderr || stdout);
    return stdout.replace(/\n$/, "");
  }

  /** The items that a command with `-z` prints. */
  async list(args: readonly string[], options: GitOptions = {}): Promise<string[]> {
    return (await this.run(args, options)).split("\0").filter(Boolean);
  }

  /** For a command whose exit code is an answer. */
  async attempt(args: readonly string[], { input, env }: GitOptions = {}): Promise<GitResult> {
    try {
      // Not `startChild`: git that is killed at shutdown leaves its lock behind, and left alone it ends in a moment.
      const child = new Deno.Command(this.#program, {
        args: [...NO_HOOKS, ...PLAIN_GIT, ...args],
        cwd: this.folder,
        env: { ...this.#env, ...env },
        clearEnv: true,
        stdin: input === undefined ? "null" : "piped",
        stdout: "piped",
        stderr: "piped",
      }).spawn();
      const fed = input === undefined ? undefined : feed(child.stdin, input);
      const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
      const decoder = new TextDecoder();
      return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
    } catch (error) {
      throw this.#failure(args, messageOf(error));
    }
  }

  #failure(args: readonly string[], output: string): ToolError {
    const message = `git ${args[0]} failed in ${this.folder}: ${clip(output.trim(), 600)} ` +
      "Put that right, then try again.";
    return new ToolError("operation_failed", "GIT_FAILED", message, { path: this.folder });
  }
}

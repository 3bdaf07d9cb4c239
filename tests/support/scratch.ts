import { dirname, join } from "node:path";
import { SYSTEM } from "../../src/shared/platform.ts";
import { statIfPresent } from "../../src/shared/storage/files.ts";
import { sleep } from "../../src/shared/time.ts";
import { CACHE, commandLine, type Flavour, runOrThrow } from "./build.ts";
import { McpClient } from "./mcp_client.ts";

export interface CommandResult {
  code: number;
  stdout: string;
  stderr: string;
}

export interface LaunchOptions {
  args?: string[];
  /** Added to the scratch environment. */
  env?: Record<string, string>;
  /** Relative to the project. */
  cwd?: string;
}

export interface RunOptions extends Omit<LaunchOptions, "args"> {
  input?: string;
  /** Keeps the input open until this many lines have been printed, for a program that soon leaves once it ends. */
  answers?: number;
}

/** Few Windows programs start without these. */
function windowsEnvironment(home: string): Record<string, string> {
  const inherited = ["SystemRoot", "ComSpec", "PATHEXT", "TEMP", "TMP"].map((name) => [name, Deno.env.get(name) ?? ""]);
  return { ...Object.fromEntries(inherited), USERPROFILE: home };
}

/** A throwaway project with a throwaway home, in which built executables run without this machine's settings. */
export class Scratch {
  /** Holds the project, its home, and anything else that must lie outside the project. */
  readonly outer: string;
  readonly root: string;
  readonly home: string;
  readonly flavour: Flavour;
  readonly env: Record<string, string>;
  readonly #clients: McpClient[] = [];

  constructor(flavour: Flavour) {
    this.flavour = flavour;
    this.outer = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "throughline-" }));
    this.root = join(this.outer, "project");
    this.home = join(this.outer, "home");
    for (const folder of [this.root, this.home]) Deno.mkdirSync(folder);
    const identity = "[user]\nname = Scratch\nemail = scratch@example.invalid\n";
    Deno.writeTextFileSync(join(this.home, ".gitconfig"), `${identity}[init]\ndefaultBranch = main\n`);
    this.env = {
      PATH: Deno.env.get("PATH") ?? "",
      HOME: this.home,
      ...SYSTEM === "windows" && windowsEnvironment(this.home),
      GIT_CONFIG_NOSYSTEM: "1",
      DENO_NO_UPDATE_CHECK: "1",
      // A bundle keeps its code cache between runs, as a release binary does.
      DENO_DIR: join(CACHE, "bundle-runs"),
    };
  }

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  write(path: string, content: string | Uint8Array): void {
    Deno.mkdirSync(dirname(this.path(path)), { recursive: true });
    Deno.writeFileSync(this.path(path), typeof content === "string" ? new TextEncoder().encode(content) : content);
  }

  /** The exact text: a byte order mark and carriage returns are kept. */
  read(path: string): string {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(this.path(path)));
  }

  exists(path: string): boolean {
    return statIfPresent(this.path(path)) !== undefined;
  }

  /** The lines of a JSONL file, parsed; none if there is no such file. */
  readJsonLines(path: string): Record<string, unknown>[] {
    return this.exists(path) ? this.read(path).split("\n").filter(Boolean).map((line) => JSON.parse(line)) : [];
  }

  async git(...args: string[]): Promise<string> {
    return (await runOrThrow("git", args, { cwd: this.root, env: this.env, clearEnv: true })).trimEnd();
  }

  /** Starts an executable without the handshake. It is killed, if need be, by `dispose`. */
  spawn(name: string, { args = [], ...options }: LaunchOptions = {}): McpClient {
    return this.start([...commandLine(name, this.flavour), ...args], options);
  }

  /** As `spawn`, for any program. */
  start(command: readonly [string, ...string[]], { env, cwd = "." }: Omit<LaunchOptions, "args"> = {}): McpClient {
    const client = new McpClient(command, { cwd: this.path(cwd), env: { ...this.env, ...env } });
    this.#clients.push(client);
    return client;
  }

  async connect(name: string, options: LaunchOptions = {}): Promise<McpClient> {
    const client = this.spawn(name, options);
    await client.initialize();
    return client;
  }

  /** Runs an executable's command line to its end. */
  run(
    name: string,
    args: string[],
    options: RunOptions = {},
  ): Promise<CommandResult> {
    return this.exec([...commandLine(name, this.flavour), ...args], options);
  }

  /** Runs any program to its end, in the scratch environment. */
  async exec(
    [program, ...args]: readonly [string, ...string[]],
    { env, cwd = ".", input = "", answers = 0 }: RunOptions = {},
  ): Promise<CommandResult> {
    const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const place = { cwd: this.path(cwd), env: { ...this.env, ...env }, clearEnv: true };
    const child = new Deno.Command(program, { args, ...place, ...pipes }).spawn();
    const answered = Promise.withResolvers<void>();
    if (answers === 0) answered.resolve();
    const fed = new Blob([input]).stream().pipeTo(child.stdin, { preventClose: true })
      .then(() => answered.promise).then(() => child.stdin.close()).catch(() => {});
    async function readStdout(): Promise<string> {
      let text = "";
      for await (const piece of child.stdout.pipeThrough(new TextDecoderStream())) {
        text += piece;
        answers -= piece.split("\n").length - 1;
        if (answers <= 0) answered.resolve();
      }
      answered.resolve();
      return text;
    }
    const [{ code }, stdout, stderr] = await Promise.all([
      child.status,
      readStdout(),
      new Response(child.stderr).text(),
      fed,
    ]);
    return { code, stdout, stderr };
  }

  /** Stops the servers, with a signal that lets them stop their own children. */
  async stopServers(): Promise<void> {
    await Promise.all(this.#clients.splice(0).map((client) => client.kill("SIGTERM")));
  }

  async dispose(): Promise<void> {
    await this.stopServers();
    // A stopped server's git, or a client's background job, may write there for a moment longer.
    for (let tries = 1;; tries++) {
      try {
        return await Deno.remove(this.outer, { recursive: true });
      } catch (error) {
        if (tries === 50) throw error;
        await sleep(100);
      }
    }
  }
}

export async function withScratch<T>(flavour: Flavour, work: (scratch: Scratch) => T | Promise<T>): Promise<T> {
  const scratch = new Scratch(flavour);
  try {
    return await work(scratch);
  } finally {
    await scratch.dispose();
  }
}

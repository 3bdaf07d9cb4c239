// Runs the product's commands inside the harness, in a scratch project. Each starts afresh from the files.
import { dirname, join } from "node:path";
import { runCommandLine } from "../../../src/shared/cli/run_program.ts";
import { realDisk, useDisk } from "../../../src/shared/storage/disk.ts";
import { asObject, clip, type JsonObject, tryParseJson } from "../../../src/shared/values.ts";
import { program } from "../../../src/throughline/program.ts";
import { innerWrites } from "./inner_writes.ts";
import { PageCache } from "./page_cache.ts";
import { readTree, restoreTree, type Tree } from "./tree.ts";
import { type Hook, watchedDisk } from "./watched_disk.ts";

/** What follows `throughline` on a command line. */
export type Arguments = readonly string[];

export interface CommandResult {
  code: number;
  stdout: string;
  stderr: string;
}

const PROGRAM = { ...program, commands: [...program.commands ?? [], ...innerWrites] };

export class Ground {
  /** Holds the project, its home and its temporary folder. */
  readonly outer: string = dirname(Deno.cwd());
  readonly root: string = Deno.cwd();
  cache: PageCache = new PageCache();

  write(path: string, text: string, mode?: number): void {
    Deno.mkdirSync(dirname(join(this.root, path)), { recursive: true });
    Deno.writeTextFileSync(join(this.root, path), text, { mode });
  }

  tree(): Tree {
    return readTree(this.outer, new Map([[this.outer, { kind: "folder" }]]));
  }

  restore(tree: Tree, cache: PageCache = new PageCache()): void {
    restoreTree(this.outer, new Map([...tree].filter(([path]) => path !== this.outer)));
    this.cache = cache;
  }

  async run(args: Arguments, hook: Hook = () => {}): Promise<CommandResult> {
    const [stdout, stderr] = [capture(Deno.stdout), capture(Deno.stderr)];
    useDisk(watchedDisk(this.cache, hook));
    const code = await runCommandLine(PROGRAM, args);
    useDisk(realDisk);
    return { code, stdout: stdout(), stderr: stderr() };
  }

  /** For setting up. Gives the `data` of what the command printed, if that is an envelope. */
  async must(...args: Arguments): Promise<JsonObject> {
    const ran = await this.run(args);
    if (ran.code !== 0) throw new Error(`${args.join(" ")} failed: ${said(ran)}`);
    const printed = tryParseJson(ran.stdout);
    return asObject(asObject(printed).data);
  }

  git(...args: string[]): string {
    return new TextDecoder().decode(new Deno.Command("git", { args, cwd: this.root }).outputSync().stdout);
  }
}

export function said({ code, stdout, stderr }: CommandResult): string {
  return `exit ${code}, ${clip(`${stdout} ${stderr}`.replace(/\s+/g, " ").trim().slice(-400), 400)}`;
}

/** Collects what is printed, until the function that it returns is called. */
function capture(stream: { writeSync(bytes: Uint8Array): number }): () => string {
  const real = stream.writeSync;
  let text = "";
  stream.writeSync = (bytes): number => {
    text += new TextDecoder().decode(bytes);
    return bytes.length;
  };
  return () => {
    stream.writeSync = real;
    return text;
  };
}

// Installs stand-ins for GSD and kiro beside a scratch project. Deno plays the part of Node.
import { dirname, join } from "node:path";
import { shellLine, shellQuoted } from "../../../src/shared/process/shell_words.ts";
import { readTextFile } from "../../../src/shared/storage/text_file.ts";
import type { JsonObject } from "../../../src/shared/values.ts";
import type { Scratch } from "../scratch.ts";
import type { KiroScript } from "./kiro_script.ts";
import { type ServerSettings, type StandInState, STATE_FILE } from "./server.ts";

export const TASK = "M001/S01/T01";

export const COMPLETION: JsonObject = {
  milestoneId: "M001",
  sliceId: "S01",
  taskId: "T01",
  oneLiner: "Wrote the greeting",
  narrative: "She said \"héllo\" \\ 'twice'\nand then: 你好 🌍 $HOME `id`",
  verification: "test -f hello.txt passed",
};

export class StandIns {
  readonly bin: string;
  readonly node: string;
  readonly serverFile: string;
  /** The variables with which the stand-ins, and no real GSD or kiro, are found. */
  readonly env: Record<string, string>;
  readonly #project: Scratch;
  readonly #folder: string;

  /** Also makes the project a GSD project. */
  constructor(project: Scratch, settings: ServerSettings = {}, folderName: string = "stand-ins") {
    this.#project = project;
    this.#folder = join(project.outer, folderName);
    this.bin = join(this.#folder, "bin");
    this.node = join(this.bin, "node");
    this.serverFile = join(this.#folder, "gsd-pi", "packages", "mcp-server", "dist", "cli.js");
    this.env = { PATH: `${this.bin}:/usr/bin:/bin` };

    const launcher = join(this.#folder, "gsd-pi", "dist", "loader.js");
    this.setNode();
    writeProgram(launcher, "#!/bin/sh\n");
    Deno.symlinkSync(launcher, join(this.bin, "gsd"));
    Deno.mkdirSync(project.path(".gsd"), { recursive: true });
    this.setServer(settings);
  }

  setNode(...denoFlags: string[]): void {
    const cache = `DENO_DIR=${shellQuoted(this.#project.env.DENO_DIR ?? "")} DENO_NO_UPDATE_CHECK=1`;
    const deno = shellLine([Deno.execPath(), "run", "-A", "--no-config", ...denoFlags]);
    writeProgram(this.node, `#!/bin/sh\n${cache} exec ${deno} "$@"\n`);
  }

  setServer(settings: ServerSettings): void {
    writeProgram(this.serverFile, callOf("server.ts", "serve", { record: this.#record("server"), ...settings }));
  }

  /** Puts a `kiro-cli` that follows this script on the stand-ins' PATH. */
  setKiro(script: KiroScript): void {
    const file = join(this.#folder, "kiro.js");
    writeProgram(file, callOf("kiro.ts", "kiro", { record: this.#record("kiro"), ...script }));
    writeProgram(join(this.bin, "kiro-cli"), `#!/bin/sh\nexec ${shellQuoted(this.node)} ${shellQuoted(file)} "$@"\n`);
  }

  /** The values that a stand-in has recorded under one key, oldest first. */
  recorded(who: "server" | "kiro", key: string): unknown[] {
    const lines = (readTextFile(this.#record(who)) ?? "").split("\n").slice(0, -1);
    return lines.map((line) => JSON.parse(line)[key]).filter((value) => value !== undefined);
  }

  /** The stand-in server's own account of the tasks. */
  tasks(): StandInState["tasks"] {
    return JSON.parse(readTextFile(this.#project.path(STATE_FILE)) ?? "{}").tasks ?? {};
  }

  #record(who: string): string {
    return join(this.#folder, `${who}.jsonl`);
  }
}

function callOf(module: string, name: string, argument: unknown): string {
  const url = JSON.stringify(import.meta.resolve(`./${module}`));
  return `import { ${name} } from ${url};\nawait ${name}(${JSON.stringify(argument)});\n`;
}

function writeProgram(path: string, text: string): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, text, { mode: 0o755 });
}

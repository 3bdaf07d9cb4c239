// deno-lint-ignore-file no-explicit-any
import { join } from "node:path";
import type { KiroScript } from "../../support/gsd/kiro_script.ts";
import type { ServerSettings } from "../../support/gsd/server.ts";
import { COMPLETION, StandIns } from "../../support/gsd/stand_ins.ts";
import type { LaunchOptions, Scratch } from "../../support/scratch.ts";
import { readTextFile } from "../../../src/shared/storage/text_file.ts";
import { eventually, projectTest } from "../../support/project.ts";

export const NAME = "gsd-workflow";
export const COMPLETE = { call: "gsd_task_complete", arguments: COMPLETION };

/** A GSD project with stand-ins on its PATH. */
export class GsdProject extends StandIns {
  readonly project: Scratch;

  constructor(project: Scratch, settings?: ServerSettings, folderName?: string) {
    super(project, settings, folderName);
    this.project = project;
    Object.assign(project.env, this.env, { TMPDIR: join(project.outer, "tmp") });
    for (const folder of [project.env.TMPDIR, project.path(".git")]) Deno.mkdirSync(folder, { recursive: true });
  }

  get logPath() {
    return join(this.project.home, ".local", "state", NAME, "events.jsonl");
  }

  events(type?: string): any[] {
    const log = readTextFile(this.logPath) ?? "";
    // The last line may be half written.
    return jsonLines(log.slice(0, log.lastIndexOf("\n") + 1)).filter((event) => !type || event.type === type);
  }

  /** Runs one turn of the scripted kiro with `--jsonl`. */
  async turn(script: Omit<KiroScript, "record">, args: string[] = [], options: LaunchOptions = {}) {
    this.setKiro(script);
    const ran = await this.project.run(NAME, ["run", "Finish T01", "--jsonl", ...args], options);
    const lines = jsonLines(ran.stdout);
    return { ...ran, lines, verdict: lines.at(-1), of: (type: string) => lines.filter((line) => line.type === type) };
  }

  /** What kiro was sent with that method; with none, the answers to its own requests. */
  sent(method?: string): any[] {
    return this.recorded("kiro", "received").filter((message: any) => message.method === method);
  }

  /** The private event files that turns have left behind. */
  leftovers(): string[] {
    return [...Deno.readDirSync(this.project.env.TMPDIR)].map(({ name }) => name).filter((name) =>
      name.endsWith(".jsonl")
    );
  }

  serverStarts(): any[] {
    return this.recorded("server", "started");
  }

  /** Mounts this command line as GSD's server. */
  override(command: string, ...args: string[]) {
    Object.assign(this.project.env, { GSD_WORKFLOW_MCP_COMMAND: command, GSD_WORKFLOW_MCP_ARGS: JSON.stringify(args) });
  }

  pin(entry: object = {}) {
    const server = {
      command: this.node,
      args: [this.serverFile],
      env: { GSD_WORKFLOW_PROJECT_ROOT: this.project.root },
    };
    this.project.write(".mcp.json", JSON.stringify({ mcpServers: { [NAME]: { ...server, ...entry } } }));
  }
}

export function gsdTest(name: string, body: (gsd: GsdProject, project: Scratch) => unknown, settings?: ServerSettings) {
  projectTest(name, (project) => body(new GsdProject(project, settings), project));
}

export function statusCall(id: number): string {
  return JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name: "gsd_status" } });
}

export function jsonLines(text: string): any[] {
  return text.split("\n").filter(Boolean).map((line) => JSON.parse(line));
}

export function auditLines(stderr: string): string[] {
  return stderr.split("\n").filter((line) => line.includes("project-supplied command"));
}

/** A zombie counts as gone: in a container, nothing may be there to reap it. */
export function allGone(...pids: number[]) {
  return eventually(`the end of ${pids}`, () => {
    const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", pids.join(",")] }).outputSync();
    return !/^\s*[^Z\s]/m.test(new TextDecoder().decode(stdout));
  });
}

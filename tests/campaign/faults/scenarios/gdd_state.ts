import type { Arguments, Ground } from "../ground.ts";
import type { Commands, Scenario } from "../scenario.ts";

const NAME = "gdd-state";

function commands(...write: Arguments): Commands {
  return { write: [NAME, ...write], read: [NAME, "get"] };
}

function edit(name: string, write: Arguments, arrange: (ground: Ground) => void = () => {}): Scenario {
  return {
    name: `${NAME} ${name}`,
    async prepare(ground: Ground): Promise<Commands> {
      await ground.must(NAME, "init");
      await ground.must(NAME, "add-blocker", "--text", "Fonts are late");
      arrange(ground);
      return commands(...write);
    },
  };
}

const TOOLS: readonly Arguments[] = [
  ["add-blocker", "--text", "Licence unclear"],
  ["add-decision", "--id", "D-1", "--text", "Use metres"],
  ["add-must-have", "--text", "Works offline"],
  ["checkpoint", "--label", "review"],
  ["frontmatter-update", "--patch", '{"wave":2}'],
  ["probe-connections", "--probe-results", '{"name":"figma","status":"available"}'],
  ["resolve-blocker", "--index", "0"],
  ["set-status", "--status", "blocked"],
  ["transition-stage", "--to", "explore"],
  ["update-progress", "--task-progress", "1/2"],
];

const ADD = ["add-decision", "--text", "Use metres"];

export const scenarios: readonly Scenario[] = [
  { name: `${NAME} init`, prepare: () => commands("init") },
  ...TOOLS.map((write, at) => ({ ...edit(String(write[0]), write), slow: at !== 1 })),
  edit("starting its event log", ADD, () => Deno.removeSync(".design/telemetry", { recursive: true })),
  edit("clearing a stale lock", ADD, (ground) => {
    ground.write(".design/STATE.md.lock", '{"pid":1,"host":"elsewhere","acquired_at":"2020-01-01T00:00:00.000Z"}');
  }),
  edit("through a link, beside a database", ADD, (ground) => {
    ground.write("shared/state.sqlite", "");
    Deno.renameSync(".design/STATE.md", "shared/STATE.md");
    Deno.symlinkSync("../shared/STATE.md", ".design/STATE.md");
  }),
];

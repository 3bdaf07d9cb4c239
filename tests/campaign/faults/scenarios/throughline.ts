import { sha256 } from "../../../../src/shared/storage/hash.ts";
import type { Ground } from "../ground.ts";
import type { Commands, Scenario } from "../scenario.ts";

const SETUP = ["setup", "--client", "claude,codex", "--only", "manifestation"];
const SKILL = ".claude/skills/manifestation";

function setup(name: string, flags: string[], arrange: (ground: Ground) => void | Promise<void>): Scenario {
  return {
    name: `throughline ${name}`,
    async prepare(ground: Ground): Promise<Commands> {
      ground.git("init", "-q", "--template=");
      ground.write(".git/info/exclude", "*.log\n");
      await ground.must(...SETUP);
      await arrange(ground);
      return { write: [...SETUP, ...flags], read: [...SETUP, ...flags, "--dry-run"] };
    },
    inStages: true,
    slow: true,
  };
}

export const scenarios: readonly Scenario[] = [
  {
    name: "throughline report",
    async prepare(ground: Ground): Promise<Commands> {
      await ground.must("gdd-state", "init");
      return { write: ["report", "review.html"], read: ["brief"] };
    },
    slow: true,
  },
  setup("setup", [], (ground) => {
    Deno.removeSync(".claude", { recursive: true });
    ground.write(".git/info/exclude", "*.log\n");
    ground.write("../home/.claude.json", '{ "numStartups": 3 }');
    ground.write("../home/.codex/config.toml", "# Mine\n");
  }),
  {
    ...setup("setup after an upgrade", [], async (ground) => {
      ground.write(`${SKILL}/SKILL.md`, "Older\n");
      ground.write(`${SKILL}/.throughline-setup`, await sha256("Older\n"));
    }),
    slow: false,
  },
  setup("setup --prove", ["--prove"], () => {}),
  setup("setup --remove", ["--remove"], () => {}),
];

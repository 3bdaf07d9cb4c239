import { join } from "node:path";
import { sha256 } from "../../../../src/shared/storage/hash.ts";
import type { Ground } from "../ground.ts";
import type { Commands, Scenario } from "../scenario.ts";

const SETUP = ["setup", "--client", "claude", "--only", "manifestation"];
const SKILL = ".claude/skills/manifestation";

/** Does what `claude mcp add NAME --scope local -- PROGRAM SERVER` and `claude mcp remove` do. */
const CLAUDE = String.raw`#!/bin/sh
entry=
[ "$2" != add ] || entry="\"$3\":{\"type\":\"stdio\",\"command\":\"$7\",\"args\":[\"$8\"],\"env\":{}}"
echo "{\"projects\":{\"$PWD\":{\"mcpServers\":{$entry}}}}" >"$HOME/.claude.json"
`;

function setup(name: string, flags: string[], arrange: (ground: Ground) => void | Promise<void>): Scenario {
  return {
    name: `throughline ${name}`,
    async prepare(ground: Ground): Promise<Commands> {
      ground.write("../bin/claude", CLAUDE, 0o755);
      Deno.env.set("PATH", `${join(ground.outer, "bin")}:/usr/bin:/bin`);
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
  }),
  {
    ...setup("setup after an upgrade", [], async (ground) => {
      ground.write(`${SKILL}/SKILL.md`, "Older\n");
      ground.write(`${SKILL}/.throughline-setup`, await sha256("Older\n"));
    }),
    slow: false,
  },
  // The client's own file is not written through the storage module, so it is dealt with beforehand.
  setup("setup --remove", ["--remove"], (ground) => ground.write("../home/.claude.json", "{}")),
];

import type { Arguments, Ground } from "../ground.ts";
import type { Commands, Scenario } from "../scenario.ts";

const NAME = "gsd-workflow";

function withServers(ground: Ground, mcpServers: unknown): void {
  ground.write(".gsd/PROJECT.md", "# Tides\n");
  if (mcpServers) ground.write(".mcp.json", JSON.stringify({ mcpServers }));
}

function commands(...write: Arguments): Commands {
  return { write: [NAME, ...write], read: [NAME, "trust", "--list"] };
}

const PINNED = { [NAME]: { command: "true" } };

export const scenarios: readonly Scenario[] = [
  {
    name: `${NAME} init`,
    prepare(ground: Ground): Commands {
      withServers(ground, undefined);
      return commands("init");
    },
  },
  {
    name: `${NAME} init beside other servers`,
    slow: true,
    prepare(ground: Ground): Commands {
      withServers(ground, { other: { command: "other" } });
      return commands("init");
    },
  },
  {
    name: `${NAME} pi-extension --install`,
    prepare(ground: Ground): Commands {
      ground.write("../home/.gsd/agent/settings.json", "{}");
      return commands("pi-extension", "--install");
    },
  },
  {
    name: `${NAME} trust`,
    prepare(ground: Ground): Commands {
      withServers(ground, PINNED);
      return commands("trust");
    },
  },
  {
    name: `${NAME} trust --revoke`,
    async prepare(ground: Ground): Promise<Commands> {
      withServers(ground, PINNED);
      await ground.must(NAME, "trust");
      return commands("trust", "--revoke");
    },
  },
  {
    name: `${NAME} events, evidence and agent profile of a turn`,
    prepare(ground: Ground): Commands {
      withServers(ground, PINNED);
      return commands("run", "Finish it", "--transport", "chat", "--trust", "audit", "--", "true");
    },
    // A killed turn's profile goes once its process has, and the harness lives on.
    result: () => "nothing that lasts",
    repetitive: true,
    slow: true,
  },
];

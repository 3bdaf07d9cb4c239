import { parse } from "jsonc-parser";
import { discover } from "../../../../src/gsd_workflow/discovery/discover.ts";
import { isObject } from "../../../../src/shared/values.ts";
import type { Random } from "../../random.ts";
import { expect } from "../../expect.ts";
import type { Target } from "../fuzz_target.ts";
import { mutateJson } from "../mutate.ts";

const PINS = [
  { command: "true" },
  {
    type: "stdio",
    command: "${TOOL:-true}",
    args: ["./cli.js", "--root=${HOME}"],
    env: { MODE: "${MODE:-x}" },
    cwd: ".",
  },
];

/** Discovery only reads, so no command in these files is ever started. */
export const mcpJson: Target = {
  name: ".mcp.json",
  inputs: 12_000,
  samples: PINS.map((pin) => JSON.stringify({ mcpServers: { "gsd-workflow": pin } }, null, 1)),
  tokens: [
    "${",
    "${HOME}",
    "${UNSET}",
    "${constructor}",
    ":-",
    "../",
    "./",
    "url",
    "PATH",
    "mcpServers",
    "gsd-workflow",
    "//",
  ],
  make: mutateJson,
  async check(input: string, random: Random): Promise<boolean> {
    const saved = random.oneIn(4) && !input.startsWith("\ufeff") ? `\ufeff${input.replaceAll("\n", "\r\n")}` : input;
    Deno.writeTextFileSync(".mcp.json", saved);
    const { server, refusal } = await discover(".", { PATH: "/usr/bin:/bin", HOME: Deno.env.get("HOME") ?? "" });
    if (refusal) {
      expect(refusal.problem && refusal.remedy, "A refusal does not say what to do");
      return false;
    }
    // Comments and trailing commas are allowed.
    const content: unknown = parse(input.replace(/^\ufeff/, ""));
    const servers = isObject(content) && content.mcpServers;
    expect(isObject(servers) && isObject(servers["gsd-workflow"]), "A server is found in a file that has no pin");
    const { command, args, cwd, env } = server.entry;
    const words = [command, cwd, ...args, ...Object.values(env)];
    expect(words.every((word) => typeof word === "string"), "The entry holds something other than text");
    expect(server.supplied, "A command from the project is not marked as such");
    return true;
  },
};

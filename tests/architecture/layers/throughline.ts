import type { Layers } from "../import_graph.ts";

export const layers: Layers = [
  ["project.ts", "servers.ts"],
  ["clients", "events"],
  ["overview"],
  ["brief"],
  ["dashboard", "doctor", "hook", "setup"],
  ["prove_hook.ts"],
  ["commands.ts"],
  ["program.ts"],
  ["main.ts"],
];

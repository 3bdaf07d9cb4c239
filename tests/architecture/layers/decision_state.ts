import type { Layers } from "../import_graph.ts";

export const layers: Layers = [
  ["model", "listing.generated.json"],
  ["text_index"],
  ["rules"],
  ["store"],
  ["reads"],
  ["search"],
  ["writes"],
  ["adr"],
  ["check.ts"],
  ["tools"],
  ["locate.ts", "open_store.ts"],
  ["run_commands.ts", "commands.ts"],
  ["mod.ts", "program.ts"],
  ["main.ts"],
];

import type { Layers } from "../import_graph.ts";

export const layers: Layers = [
  ["text.ts", "settings.ts", "listing.generated.json"],
  ["model", "syntax", "skills"],
  ["workspace"],
  ["project", "agents"],
  ["proof"],
  ["probes"],
  ["trail.ts"],
  ["run", "prove", "verify.ts"],
  ["context.ts"],
  ["design"],
  ["tools"],
  ["mod.ts", "program.ts"],
  ["main.ts"],
];

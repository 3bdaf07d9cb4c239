import type { Layers } from "../import_graph.ts";

export const layers: Layers = [
  ["text.ts", "settings.ts", "listing.generated.json"],
  ["model", "syntax", "skills"],
  ["checkout", "workspace"],
  ["project", "agents"],
  ["gate", "proof"],
  ["probes"],
  ["trail.ts", "context.ts"],
  ["design"],
  ["run", "prove", "verify.ts"],
  ["tools"],
  ["mod.ts", "program.ts"],
  ["main.ts"],
];

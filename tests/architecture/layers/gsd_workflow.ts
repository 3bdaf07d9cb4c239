import type { Layers } from "../import_graph.ts";

export const layers: Layers = [
  ["exit_codes.ts", "json_line.ts", "notices.ts", "self.ts", "settings.ts"],
  ["discovery", "events"],
  ["audit.ts", "launches.ts", "mount.ts", "peer.ts", "trust_store.ts"],
  ["relay"],
  ["commands", "editor", "pi", "turn"],
  ["mod.ts", "program.ts"],
  ["main.ts"],
];

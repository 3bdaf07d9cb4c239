import type { Layers } from "../import_graph.ts";

export const layers: Layers = [
  ["vocabulary.ts", "state.ts", "text_rules.ts", "state_shape.ts", "tool_names.ts", "listing.generated.json"],
  ["document"],
  ["gates.ts"],
  ["settings.ts", "lock_file.ts", "state_lock.ts", "replace_file.ts", "state_file.ts"],
  ["events.ts", "transition.ts", "init.ts"],
  ["tools"],
  ["mod.ts", "program.ts"],
  ["main.ts"],
];

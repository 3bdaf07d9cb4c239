import { redactText } from "../shared/storage/redact.ts";
import { toDocument } from "./document/frame.ts";
import { setValue } from "./document/key_values.ts";
import { SourceText } from "./document/source_text.ts";
import { refuseStrayFolder, stateSetting } from "./settings.ts";
import { StateFile } from "./state_file.ts";
import { cleanText } from "./text_rules.ts";

/** Creates a state file at stage `brief`, and gives its path. */
export async function initState(cycle: string): Promise<string> {
  const setting = stateSetting(Deno.cwd(), Deno.env.toObject());
  refuseStrayFolder(setting);
  const blank = toDocument(SourceText.from(new TextEncoder().encode(template(new Date().toISOString()))));
  const { source } = setValue(blank, "frontmatter", "cycle", redactText(cleanText(cycle)));
  await new StateFile(setting.absolute).create(source.textBetween(0, source.lines.length));
  return setting.absolute;
}

function template(now: string): string {
  return `---
pipeline_state_version: 1.0
stage: brief
cycle: ""
wave: 1
started_at: ${now}
last_checkpoint: ${now}
---

<position>
stage: brief
wave: 1
task_progress: 0/0
status: initialized
</position>

<decisions>
</decisions>

<must_haves>
</must_haves>

<connections>
</connections>

<blockers>
</blockers>

<timestamps>
brief_started_at: ${now}
</timestamps>
`;
}

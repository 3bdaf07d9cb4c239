import { attempt } from "../../shared/try_fs.ts";
import type { Environment } from "../../shared/platform.ts";
import type { JsonObject } from "../../shared/values.ts";
import type { StateDocument } from "../document/frame.ts";
import { eventLog, timeAdded } from "../events.ts";
import { eventsSetting, stateSetting } from "../settings.ts";
import { type Change, StateFile } from "../state_file.ts";
import { TOOL_PREFIX } from "../tool_names.ts";

export const REPEAT_WINDOW_MS: number = 5 * 60_000;

export interface Context {
  /** @throws {ToolError} on every call while the configured path is refused. */
  open(): { file: StateFile; shownPath: string };
  /** Whether an entry was added so lately that adding it again is a retry after a lost reply. */
  wasJustAdded(entry: { text: string }): boolean;
}

export function createContext(root: string, env: Environment): Context {
  let opened: ReturnType<Context["open"]> | undefined;
  return {
    open(): ReturnType<Context["open"]> {
      if (opened) return opened;
      const { absolute, value, isDefault } = stateSetting(root, env);
      const file = new StateFile(absolute, eventLog(eventsSetting(root, env)));
      return opened = { file, shownPath: isDefault ? value : absolute };
    },
    wasJustAdded(entry: { text: string }): boolean {
      const written = Deno.statSync(stateSetting(root, env).absolute).mtime?.getTime() ?? 0;
      // A crash between the write and its event leaves only the file's time to go by.
      const logged = attempt(() => timeAdded(eventsSetting(root, env), entry)) || written;
      return Date.now() - Math.min(written, logged) < REPEAT_WINDOW_MS;
    },
  };
}

export interface Mutation<Data> {
  document: StateDocument;
  data: Data;
  /** What the event records. The default is the data. */
  diff?: JsonObject;
  /** Set for a retry, which logs nothing. */
  isRepeat?: true;
}

/** Applies one tool's edit, which must have no effects, and logs it as a `state.mutation`. */
export function mutateWith<Data extends JsonObject>(
  context: Context,
  tool: string,
  edit: (document: StateDocument) => Mutation<Data>,
): Promise<Data> {
  return context.open().file.update((current): Change<Data> => {
    const { document, data, diff = data, isRepeat } = edit(current);
    const event = isRepeat ? undefined : { type: "state.mutation", payload: { tool: TOOL_PREFIX + tool, diff } };
    return { document, result: data, event };
  });
}

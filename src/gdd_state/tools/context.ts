import type { Environment } from "../../shared/platform.ts";
import type { JsonObject } from "../../shared/values.ts";
import type { StateDocument } from "../document/frame.ts";
import { eventLog } from "../events.ts";
import { eventsSetting, stateSetting } from "../settings.ts";
import { type Change, StateFile } from "../state_file.ts";
import { TOOL_PREFIX } from "../tool_names.ts";

export interface Context {
  /** @throws {ToolError} on every call while the configured path is refused. */
  open(): { file: StateFile; shownPath: string };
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
  };
}

export interface Mutation<Data> {
  document: StateDocument;
  data: Data;
  /** What the event records. The default is the data. */
  diff?: JsonObject;
}

/** Applies one tool's edit, which must have no effects, and logs it as a `state.mutation`. */
export function mutateWith<Data extends JsonObject>(
  context: Context,
  tool: string,
  edit: (document: StateDocument) => Mutation<Data>,
): Promise<Data> {
  return context.open().file.update((current): Change<Data> => {
    const { document, data, diff = data } = edit(current);
    return { document, result: data, event: { type: "state.mutation", payload: { tool: TOOL_PREFIX + tool, diff } } };
  }, { isPure: true });
}

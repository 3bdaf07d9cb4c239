import { dirname, isAbsolute, resolve } from "node:path";
import type { Environment } from "../shared/platform.ts";
import { statIfPresent } from "../shared/storage/files.ts";
import { isWithin, refuseStrayStateFolder } from "../shared/storage/paths.ts";
import { invalid } from "./text_rules.ts";

export const DEFAULT_STATE_PATH = ".design/STATE.md";

export interface PathSetting {
  /** The variable that sets it. */
  name: string;
  /** As the user wrote it, or the default. */
  value: string;
  isDefault: boolean;
  absolute: string;
}

function pathSetting(name: string, fallback: string, root: string, env: Environment): PathSetting {
  const value = env[name] || fallback;
  return { name, value, isDefault: !env[name], absolute: resolve(root, value) };
}

/** @throws {ToolError} `VALIDATION_STATE_PATH_ESCAPE` */
export function stateSetting(root: string, env: Environment): PathSetting {
  const setting = pathSetting("GDD_STATE_PATH", DEFAULT_STATE_PATH, root, env);
  const { value: raw, absolute: resolved } = setting;
  if (isAbsolute(raw) || isWithin(root, resolved)) return setting;
  const message = `GDD_STATE_PATH is relative and leads outside ${root}. If that is meant, give it as ${resolved}.`;
  throw invalid("STATE_PATH_ESCAPE", message, { raw, resolved, root });
}

export function eventsSetting(root: string, env: Environment): PathSetting {
  return pathSetting("GDD_EVENTS_PATH", ".design/telemetry/events.jsonl", root, env);
}

/** @throws {ToolError} `UNSAFE_STATE_FOLDER` if writing the file would start a state folder in a stray place. */
export function refuseStrayFolder(setting: PathSetting): void {
  let topmostNew = dirname(setting.absolute);
  if (statIfPresent(topmostNew)) return;
  while (!statIfPresent(dirname(topmostNew)) && dirname(topmostNew) !== topmostNew) topmostNew = dirname(topmostNew);
  refuseStrayStateFolder(topmostNew, setting);
}

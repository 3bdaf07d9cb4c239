// Discovery reads the file system and the environment that it is given. It starts nothing and writes nothing.
import { dirname, resolve } from "node:path";
import { attempt, realPath } from "../../shared/try_fs.ts";
import type { Environment } from "../../shared/platform.ts";
import { offSwitch } from "../settings.ts";
import { type Refusal, type Server, Trace } from "./findings.ts";
import { findInstallation, findOnPath, type Installation, synthesize } from "./installation.ts";
import { findOverride } from "./override.ts";
import { findPin } from "./pin.ts";
import { findProject } from "./project_root.ts";

interface Search {
  /** The real path of the folder that discovery started from. */
  start: string;
  root?: string;
  /** The file whose pin decided, well or badly. */
  pinFile?: string;
  trace: Trace;
}

export type Mounted = Search & { server: Server; refusal?: undefined };

/** Its `server` is one that was found, and may not or did not start. */
export type Refused = Search & { server?: Server; refusal: Refusal };

export type Discovery = Mounted | Refused;

export async function discover(project: string, env: Environment, { ignorePin = false } = {}): Promise<Discovery> {
  const trace = new Trace();
  // Resolving throws where the working directory has been deleted.
  const start = realPath(project) ?? attempt(() => resolve(project)) ?? project;
  const off = offSwitch(env);
  // The root is wanted even when mounting is off, to tell whose events these are.
  const search = findProject(start, env, off ? new Trace() : trace);
  const conclude = (outcome: Server | Refusal, pinFile?: string): Discovery => ({
    start,
    root: search.root,
    pinFile,
    trace,
    ..."reason" in outcome ? { refusal: outcome } : { server: outcome },
  });

  if (off) {
    const remedy = `Unset ${off} to mount GSD's server.`;
    return conclude(trace.failed("switch", { reason: "disabled", problem: `${off} is off.`, remedy }));
  }
  const pin = ignorePin ? undefined : await findPin(search, env, trace);
  if (pin?.outcome) return conclude(pin.outcome, pin.file);
  if (search.root === undefined) return conclude(search.refusal);

  let found: Installation | undefined;
  const installation = (): Installation => found ??= findInstallation(search.root, env, trace);
  return conclude(
    findOverride(() => installation().defaults, env, trace) ??
      await synthesize(installation(), env, trace) ??
      findOnPath(installation(), env, trace),
  );
}

/** The folder that names this project in events and approvals. A pin without a `.gsd` has only its own. */
export function projectFolder({ root, pinFile }: Discovery): string | undefined {
  return root ?? (pinFile && dirname(pinFile));
}

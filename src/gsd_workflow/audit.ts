import type { Server } from "./discovery/findings.ts";
import type { EventLog } from "./events/event_log.ts";
import { notice } from "./notices.ts";

const announced = new Set<string>();

/** Says, once for each source in this process, that code from the project is about to run. */
export function audit({ source, supplied }: Server, log: EventLog): void {
  if (!supplied || announced.has(supplied.path)) return;
  announced.add(supplied.path);
  notice(
    `running a project-supplied command from ${supplied.path} ` +
      "(GSDW_TRUST=strict to require approval, GSDW_MOUNT=off to disable)",
  );
  log.append("audit", { source, path: supplied.path });
}

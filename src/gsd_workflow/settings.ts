import { join, resolve } from "node:path";
import { type Environment, homeVariable, userBaseFolder } from "../shared/platform.ts";
import { LONGEST_TIMER_MS } from "../shared/time.ts";
import { ownValue, quote } from "../shared/values.ts";

export type TrustMode = "audit" | "strict";
export type Transport = "acp" | "chat";
export type Permissions = "project" | "all" | "mount";
export type Warn = (message: string) => void;

/** A variable's value, where a blank one counts as unset. */
export function variable(env: Environment, name: string): string | undefined {
  const value = ownValue(env, name);
  return value?.trim() ? value : undefined;
}

export function pathVariable(env: Environment, name: string): string | undefined {
  const value = variable(env, name);
  return value && resolve(value);
}

export function userHome(env: Environment): string | undefined {
  return pathVariable(env, homeVariable());
}

/** The variable that has switched mounting off, if one has. */
export function offSwitch(env: Environment): string | undefined {
  return ["GSDW_MOUNT", "PI_KIRO_WORKFLOW_MCP"].find((name) => word(variable(env, name)) === "off");
}

export function trustMode(flag: string | undefined, env: Environment, warn: Warn): TrustMode {
  const value = word(flag ?? variable(env, "GSDW_TRUST")) ?? "strict";
  if (value === "audit" || value === "strict") return value;
  warn(`Unknown trust mode ${quote(value)}, so strict applies. Choose audit or strict.`);
  return "strict";
}

export function transport(flag: string | undefined, env: Environment, warn: Warn): Transport {
  const value = word(flag ?? variable(env, "GSDW_TRANSPORT") ?? variable(env, "PI_KIRO_TRANSPORT")) ?? "acp";
  if (value === "acp" || value === "chat") return value;
  warn(`Unknown transport ${quote(value)}, so acp applies. Choose acp or chat.`);
  return "acp";
}

/** The permissions that the environment chooses, if it does. */
export function permissionsVariable(env: Environment, warn: Warn): Permissions | undefined {
  const value = word(variable(env, "GSDW_PERMISSIONS"));
  if (value === undefined || value === "project" || value === "all" || value === "mount") return value;
  warn(`Unknown permissions ${quote(value)}, so project applies. Choose project, all or mount.`);
  return "project";
}

export function startUpLimitMs(env: Environment, warn: Warn): number {
  return milliseconds(env, ["GSDW_STARTUP_TIMEOUT_MS", "PI_KIRO_MCP_STARTUP_TIMEOUT_MS"], warn) ?? 30_000;
}

export function turnLimitMs(env: Environment, over: Transport, warn: Warn): number {
  const aliases = ["PI_KIRO_TURN_TIMEOUT_MS", "PI_KIRO_CHAT_TIMEOUT_MS"];
  const names = ["GSDW_TURN_TIMEOUT_MS", ...over === "chat" ? aliases.toReversed() : aliases];
  return milliseconds(env, names, warn) ?? 2_700_000;
}

/** Our folder among the user's settings or state. There is none for a user without a home. */
export function userFolder(kind: "config" | "state", env: Environment): string | undefined {
  const base = userBaseFolder(kind, env);
  return base && join(base, "gsd-workflow");
}

function word(value: string | undefined): string | undefined {
  return value?.trim().toLowerCase();
}

function milliseconds(env: Environment, names: readonly string[], warn: Warn): number | undefined {
  for (const name of names) {
    const value = variable(env, name);
    if (value === undefined) continue;
    if (Number(value) > 0) return Math.min(Number(value), LONGEST_TIMER_MS);
    warn(`${name} is ignored: ${quote(value)} is not a positive number of milliseconds.`);
  }
  return undefined;
}

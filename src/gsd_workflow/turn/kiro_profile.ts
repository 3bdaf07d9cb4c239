// kiro's chat command takes servers only from an agent profile, so each turn writes a temporary one.
import { join } from "node:path";
import { entriesIn } from "../../shared/try_fs.ts";
import type { Environment } from "../../shared/platform.ts";
import { isDead } from "../../shared/process/liveness.ts";
import { createFile, discard } from "../../shared/storage/atomic_write.ts";
import { ensureFolder } from "../../shared/storage/folders.ts";
import { formatJson } from "../../shared/storage/json_file.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { explainWriteError } from "../../shared/storage/write_errors.ts";
import { messageOf } from "../../shared/values.ts";
import { kiroServers, type Launch } from "../launches.ts";
import { userHome } from "../settings.ts";
import { TurnError } from "./turn.ts";

/** One of our profiles, or a backup that kiro made of it. */
const PROFILE_FILE = /^(gsd-workflow-(\d+)-[0-9a-z]+)\.json(\.bak.*)?$/i;

export interface Profile {
  name: string;
  remove(): void;
}

/** @throws {TurnError} if it cannot be written. */
export function writeProfile(launch: Launch, env: Environment): Profile {
  const folder = profileFolder(env);
  if (!folder) throw new TurnError("notMounted", "kiro's profiles are kept in the home directory. Set HOME.");
  const name = `gsd-workflow-${Deno.pid}-${crypto.randomUUID().slice(0, 8)}`;
  // Without `name`, kiro has silently used its default agent.
  const profile = { name, description: "Temporary; safe to delete.", tools: ["*"], allowedTools: ["*"] };
  const path = join(folder, `${name}.json`);
  try {
    ensureFolder(folder);
    createFile(path, formatJson({ ...profile, mcpServers: kiroServers(withoutSecrets(launch)) }), {
      mode: 0o600,
      sync: false,
    });
  } catch (error) {
    throw new TurnError("notMounted", messageOf(explainWriteError(error, path)));
  }
  const remove = (): void => {
    for (const file of profileFiles(folder)) if (file.name === name) discard(file.path);
  };
  return { name, remove };
}

/** Deletes the profiles that killed runs have left. */
export async function sweepProfiles(env: Environment): Promise<void> {
  const folder = profileFolder(env);
  for (const { path, pid } of folder ? profileFiles(folder) : []) if (await isDead(pid)) discard(path);
}

/** A pin may expand a secret variable. kiro has our environment, and fills in `${NAME}` from it. */
function withoutSecrets(launch: Launch): Launch {
  const variables = Object.entries(launch.env ?? {})
    .map(([name, value]) => [name, redactText(value) === value ? value : `\${${name}}`]);
  return { ...launch, env: Object.fromEntries(variables) };
}

function profileFolder(env: Environment): string | undefined {
  const home = userHome(env);
  return home && join(home, ".kiro", "agents");
}

function profileFiles(folder: string): { path: string; name: string; pid: number }[] {
  return entriesIn(folder).flatMap((entry) => {
    const [, name, pid] = entry.name.match(PROFILE_FILE) ?? [];
    return name ? [{ path: join(folder, entry.name), name, pid: Number(pid) }] : [];
  });
}

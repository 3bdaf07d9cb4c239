import { join, resolve } from "node:path";
import { print, printRaw } from "../../shared/cli/output.ts";
import { type Invocation, UsageError } from "../../shared/cli/program.ts";
import { isFolder } from "../../shared/try_fs.ts";
import type { Environment } from "../../shared/platform.ts";
import { settleFolder, writeAtomically } from "../../shared/storage/atomic_write.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { findProgram } from "../discovery/find_program.ts";
import { agentFolder, findCli } from "../discovery/installation.ts";
import { EXIT } from "../exit_codes.ts";
import { escapedLine, notice } from "../notices.ts";
import { selfCommand } from "../self.ts";
import { userHome, variable } from "../settings.ts";
import provider from "./provider.js" with { type: "text" };

/** The `digestOf` each earlier release's provider. Add one whenever a released provider changes. */
const RELEASED_DIGESTS: readonly string[] = ["986e88579819e9ffd0ef7e35bda322e0b61e786f4c5a4006053c1771f8465c42"];

export async function piExtensionCommand(invocation: Invocation): Promise<number> {
  const source = provider.replace('["gsd-workflow"]', () => JSON.stringify(selfCommand()));
  if (!invocation.has("install")) {
    if (invocation.has("force")) throw new UsageError("--force goes with --install.");
    printRaw(source.trimEnd());
    return EXIT.success;
  }

  const folders = extensionFolders(Deno.env.toObject());
  if (folders.length === 0) notice("Neither GSD nor pi was found. Put gsd or pi on PATH, or start it once.");
  let code: number = folders.length === 0 ? EXIT.failure : EXIT.success;
  for (const folder of folders) {
    const file = join(folder, "kiro.js");
    const existing = readTextFile(file);
    if (existing === source) {
      settleFolder(folder);
      print(`unchanged ${escapedLine(file)}`);
    } else if (!existing || invocation.has("force") || await isUnedited(existing)) {
      writeAtomically(file, source);
      print(`${existing === undefined ? "created" : "updated"} ${escapedLine(file)}`);
    } else {
      notice(`${file} is another extension, or has been edited, and was left alone. Add --force to replace it.`);
      code = EXIT.failure;
    }
  }
  return code;
}

/** Where each host that is present loads extensions from. */
function extensionFolders(env: Environment): string[] {
  const home = userHome(env);
  // pi expands a leading `~` in its variable.
  const named = variable(env, "PI_CODING_AGENT_DIR")?.replace(/^~(?=$|[\\/])/, (tilde) => home ?? tilde);
  const hosts = [
    { folder: agentFolder(env), program: findCli(env) },
    { folder: named ? resolve(named) : home && join(home, ".pi", "agent"), program: findProgram("pi", env) },
  ];
  return hosts.flatMap(({ folder, program }) =>
    folder && (program || isFolder(folder)) ? join(folder, "extensions") : []
  );
}

async function isUnedited(text: string): Promise<boolean> {
  return [await digestOf(provider), ...RELEASED_DIGESTS].includes(await digestOf(text));
}

/** Leaves out the one line that differs between installations. */
function digestOf(text: string): Promise<string> {
  return sha256(text.replace(/^const COMMAND = .*\n/m, ""));
}

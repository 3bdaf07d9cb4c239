// What the user still has to do or know once setup has run.
import { dirname } from "node:path";
import { skillPath } from "../../manifestation/mod.ts";
import { shellLine } from "../../shared/process/shell_words.ts";
import { which } from "../../shared/process/which.ts";
import { leadsInside, realLocation } from "../../shared/storage/paths.ts";
import { findRepositoryRoot } from "../../shared/storage/repository.ts";
import { type Config, configsOf } from "../clients/client.ts";
import { ownServers } from "../clients/own_entries.ts";
import { gitOutput } from "../overview/git.ts";
import type { SetupOptions } from "./options.ts";

export async function closingNotes(root: string, options: SetupOptions): Promise<string[]> {
  const { configs, remove } = options;
  if (remove) return configs.flatMap((config) => whatRemains(config, options));
  return [...new Set(configs.flatMap((config) => whatIsNext(config, options))), ...await whatGitIgnores(root, configs)];
}

function whatRemains({ client, scope, root }: Config, { servers, prove, keepsUserScope }: SetupOptions): string[] {
  if (prove) return [];
  return configsOf(client, root)
    .filter((other) => other.scope !== scope || (keepsUserScope && scope === "user"))
    .filter((other) => ownServers(other).some((server) => servers.includes(server)))
    .map((other) =>
      `${client.title} still has servers ${
        other.scope === "user" ? "for all your projects" : `at ${other.scope} scope`
      }. ` +
      `To remove them, run: throughline setup --remove --client ${client.id} --scope ${other.scope}`
    );
}

function whatIsNext({ client, scope, root }: Config, { prove }: SetupOptions): string[] {
  const canProve = client.hooks?.some(({ args }) => args[0] === "prove-hook");
  return [
    scope === "project" && "Commit these files. Each person needs throughline on PATH" +
      (which("throughline") ? "." : ", and it is not on yours."),
    scope === "local" && !findRepositoryRoot(root) &&
    `${root} is not in a git repository. Run setup in your project, or use --scope user for all projects.`,
    client.notes?.[scope],
    prove && !canProve && `--prove has no hook for ${client.title}.`,
  ].filter((note) => typeof note === "string");
}

/** Many projects ignore `.vscode` or `.claude`, and `git add -A` would then leave the team's files out without a word. */
async function whatGitIgnores(root: string, configs: readonly Config[]): Promise<string[]> {
  const paths = configs.filter(({ scope }) => scope === "project")
    .flatMap(({ servers, hooks, skills }) => [servers, hooks, skills && dirname(skillPath(skills))])
    .flatMap((path) => path && leadsInside(root, path) ? realLocation(path) : []);
  if (paths.length === 0) return [];
  const listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", ...paths];
  const ignored = (await gitOutput(root, listing) ?? "").split("\0").filter(Boolean);
  if (ignored.length === 0) return [];
  return [
    `git ignores some of these files. To add them, run: ${shellLine(["git", "-C", root, "add", "-f", ...ignored])}`,
  ];
}

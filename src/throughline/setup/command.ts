import { dirname } from "node:path";
import { skillPath } from "../../manifestation/mod.ts";
import { print, printEnvelope, printNotice } from "../../shared/cli/output.ts";
import type { Invocation } from "../../shared/cli/program.ts";
import { ToolError } from "../../shared/errors.ts";
import { Git } from "../../shared/process/git.ts";
import { shellLine } from "../../shared/process/shell_words.ts";
import { which } from "../../shared/process/which.ts";
import { leadsInside, realLocation } from "../../shared/storage/paths.ts";
import { findRepositoryRoot } from "../../shared/storage/repository.ts";
import { failure, success } from "../../shared/tools/envelope.ts";
import type { JsonObject } from "../../shared/values.ts";
import { type Config, configsOf } from "../clients/client.ts";
import { ownServers } from "../clients/own_entries.ts";
import { projectRoot } from "../project.ts";
import { type SetupOptions, setupOptions } from "./options.ts";
import { install, uninstall } from "./plan.ts";
import { type Action, type Outcome, StepRunner } from "./step.ts";

const VERBS: Record<Action, [done: string, planned: string]> = {
  add: ["added", "would add"],
  update: ["updated", "would update"],
  remove: ["removed", "would remove"],
  none: ["unchanged", "unchanged"],
  keep: ["kept", "would keep"],
  fail: ["FAILED", "FAILED"],
};

export async function setupCommand(invocation: Invocation): Promise<number> {
  const root = projectRoot(invocation);
  const options = setupOptions(invocation, root);
  const [dryRun, json] = [invocation.has("dry-run"), invocation.has("json")];
  const steps: (Outcome & JsonObject)[] = [];
  for (const config of options.configs) {
    const runner = new StepRunner({ dryRun });
    await (options.remove ? uninstall : install)(runner, config, options);
    steps.push(...runner.outcomes.map((outcome) => ({ client: config.client.id, scope: config.scope, ...outcome })));
    const lines = runner.outcomes.map((outcome) => describe(outcome, dryRun));
    if (!json) print([heading(config), ...lines.length > 0 ? lines : [unchanged(config, options)]].join("\n"));
  }

  const changes = steps.filter(({ action }) => ["add", "update", "remove"].includes(action)).length;
  const data = { dry_run: dryRun, changes, steps };
  const failed = steps.filter(({ action }) => action === "fail");
  if (failed.length > 0) {
    const files = [...new Set(failed.map(({ file }) => file))].join(", ");
    const message = `Setup could not finish in ${files}. Put that right, then run it again.`;
    return printEnvelope(failure(new ToolError("operation_failed", "SETUP_INCOMPLETE", message, data)), { json });
  }
  const notes = [
    ...new Set(options.configs.flatMap((config) => (options.remove ? whatRemains : whatIsNext)(config, options))),
    ...options.remove ? [] : await whatGitIgnores(root, options.configs),
  ];
  if (json) return printEnvelope(success({ ...data, notes }), { json });
  print(`\n${conclusion(changes, dryRun, options)}`);
  for (const note of notes) printNotice(`note: ${note}`);
  return 0;
}

function heading({ client, scope, root }: Config): string {
  return `${client.title}, for ${scope === "user" ? "all your projects" : root} (${scope} scope)`;
}

function unchanged(config: Config, { keepsUserScope }: SetupOptions): string {
  return keepsUserScope && config.scope === "user" && ownServers(config).length > 0
    ? "  left alone"
    : "  nothing to remove";
}

function describe({ action, subject, file, detail }: Outcome, dryRun: boolean): string {
  const line = `  ${VERBS[action][dryRun ? 1 : 0]} ${subject} in ${file}`;
  return detail === undefined ? line : `${line}\n    ${detail.replaceAll("\n", "\n    ")}`;
}

function conclusion(changes: number, dryRun: boolean, { remove }: SetupOptions): string {
  if (changes === 0) return "Nothing to change.";
  if (dryRun) return "This was a dry run: nothing was changed.";
  if (remove) return "Removed. The state in your projects is untouched.";
  return "Done. Start a new agent session to use the servers. To check them, run: throughline doctor";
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
  if (paths.length === 0 || !which("git")) return [];
  const listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", ...paths];
  const ignored = (await new Git(root).attempt(listing)).stdout.split("\0").filter(Boolean);
  if (ignored.length === 0) return [];
  return [
    `git ignores some of these files. To add them, run: ${shellLine(["git", "-C", root, "add", "-f", ...ignored])}`,
  ];
}

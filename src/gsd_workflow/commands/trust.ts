import { resolve } from "node:path";
import { columns, print } from "../../shared/cli/output.ts";
import { type Invocation, UsageError } from "../../shared/cli/program.ts";
import type { Environment } from "../../shared/platform.ts";
import { discover, type Mounted, projectFolder } from "../discovery/discover.ts";
import { EXIT } from "../exit_codes.ts";
import { explain } from "../mount.ts";
import { escapedLine, notice } from "../notices.ts";
import { approve, readApprovals, revoke, trustStorePath } from "../trust_store.ts";

export function folderOperand({ operands }: Invocation): string | undefined {
  if (operands.length > 1) throw new UsageError("Give one folder, in quotes if its name has spaces.");
  return operands[0] && resolve(operands[0]);
}

export async function trustCommand(invocation: Invocation): Promise<number> {
  if (invocation.has("list") && invocation.has("revoke")) throw new UsageError("Give --list or --revoke, not both.");
  const env = Deno.env.toObject();
  if (invocation.has("list")) {
    const rows = readApprovals(trustStorePath(env)).map(({ path, digest }) => [escapedLine(path), `sha256:${digest}`]);
    print(columns(rows, "") || "Nothing is approved.");
    return EXIT.success;
  }

  const discovery = await discover(folderOperand(invocation) ?? ".", env);
  if (invocation.has("revoke")) {
    // Also by project, so that the approval of a pin that has since been broken or deleted can be withdrawn.
    const folder = projectFolder(discovery) ?? discovery.start;
    const source = discovery.server?.supplied?.path;
    const revoked = await revoke(trustStorePath(env), ({ path, project }) => project === folder || path === source);
    print(revoked.map(({ path }) => `revoked ${escapedLine(path)}`).join("\n") || `Nothing is approved in ${folder}.`);
  } else if (discovery.refusal) {
    notice(`There is nothing to approve. ${explain(discovery.refusal)}`);
    return EXIT.notMounted;
  } else await showAndApprove(discovery, env);
  return EXIT.success;
}

export async function showAndApprove(discovery: Mounted, env: Environment): Promise<void> {
  const { source, entry, supplied } = discovery.server;
  if (!supplied) return print(`The server (${source}) does not come from the project, so it needs no approval.`);
  const project = projectFolder(discovery) ?? discovery.start;
  const store = trustStorePath(env, project);
  const rows = [
    ["source", supplied.path],
    ["command", entry.command],
    ["args", JSON.stringify(entry.args)],
    ["cwd", entry.cwd],
    ...Object.entries(entry.env).map(([name, value]) => ["env", `${name}=${value}`]),
  ];
  print(columns(rows.map((row) => row.map(escapedLine))));
  await approve(store, { ...supplied, project });
  print(`approved ${escapedLine(supplied.path)}\nThis covers the command line above, not the scripts that it loads.`);
}

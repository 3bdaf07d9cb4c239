// Lends a worktree the checkout's ignored files, such as installed packages, apart from those that agents wrote.
import { dirname, join, posix } from "node:path";
import { shellLine } from "../../shared/process/shell_words.ts";
import { realLocation } from "../../shared/storage/paths.ts";
import { isCacheOrCompilerOutput } from "./build_output.ts";

const LONGEST_COMMAND = 30_000;

/** A setup command for the worktree, or `undefined` if the files cannot be lent safely. */
export function borrowingCommand(
  root: string,
  unseen: readonly string[],
  withheld: readonly string[],
): string | undefined {
  // Removing a file from a copy must not follow a link back to the original.
  const folders = withheld.map((path) => dirname(join(realLocation(root), path)));
  if (folders.some((folder) => realLocation(folder) !== folder)) return undefined;

  const lent = unseen.filter((path) => !isCacheOrCompilerOutput(path)).map((path) => path.replace(/\/$/, ""));
  const lines = lent.filter((path) => !withheld.includes(path)).map((path) => {
    const [from, to] = [join(root, path), `./${path}`];
    const inside = withheld.filter((file) => file.startsWith(`${path}/`)).map((file) => `./${file}`);
    // Through a link, a package would find its neighbours in the checkout, withheld or not.
    const lend = inside.length > 0
      ? `${shellLine(["cp", "-RPp", from, to])} && ${shellLine(["rm", "-f", ...inside])}`
      : shellLine(["ln", "-s", from, to]);
    return `[ -e ${shellLine([to])} ] || { ${shellLine(["mkdir", "-p", posix.dirname(to)])} && ${lend}; } || exit`;
  });
  const command = lines.join("\n");
  return command.length <= LONGEST_COMMAND ? command : undefined;
}

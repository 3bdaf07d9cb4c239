// scripts/run bench-history REPOSITORY [--commits N] [--from REV] [--test COMMAND] [--plain COMMAND]
//
// Replays a repository's commits that touch both tests and source, newest first, and compares `prove` with a plain
// split by path. The split shares no code with the product: it knows tests by one pattern, and goes by exit codes or,
// where the suite fails anyway, by the lines that speak of a failure.
// Install the repository's dependencies first. `--test` goes to `prove`. The split runs the command that `prove` ran,
// or `--plain`, in a copy of the repository.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { runCommand } from "../../src/shared/process/run_command.ts";
import { shellLine } from "../../src/shared/process/shell_words.ts";
import { buildWhatIsPossible } from "../lib/build.ts";
import { commandLine, executableNamed } from "../lib/executables.ts";
import { runScript } from "../lib/main.ts";
import { runOrThrow, withTemporaryFolder } from "../lib/project.ts";

const TEST_PATH = /(^|\/)(tests?|__tests__|spec|testdata)\/|(^|[/._])(tests?|spec)\.\w+$|(^|\/)test_[^/]*$/;
const SOURCE_PATH = /\.([cm]?[jt]sx?|py|go|rs|rb|java|php|c|h)$/;
const FAILURE_LINE = /^(.*\bFAIL(ED)?\b|not ok |ERROR\b|error: could not compile).*/gm;
const TIMEOUT_MS = 600_000;

interface Commit {
  id: string;
  subject: string;
  tests: string[];
}

/** `undecided`: the suite fails before the commit and after it, and no line says what failed. */
type PlainVerdict = "proven" | "unproven" | "failing" | "undecided";

function git(cwd: string, ...args: string[]): Promise<string> {
  return runOrThrow("git", ["-c", "core.hooksPath=/dev/null", "-c", "core.quotePath=false", ...args], { cwd });
}

async function commitsWithTestsAndSource(repository: string, from: string): Promise<Commit[]> {
  const format = ["--format=%x00%h %s", "--name-only", "--no-renames"];
  const log = await git(repository, "log", "--no-merges", "--min-parents=1", ...format, from, "--");
  return log.split("\0").flatMap((entry) => {
    const [heading = "", ...paths] = entry.split("\n").filter(Boolean);
    const tests = paths.filter((path) => TEST_PATH.test(path));
    const hasSource = paths.some((path) => SOURCE_PATH.test(path) && !tests.includes(path));
    const [id = "", ...words] = heading.split(" ");
    return hasSource && tests.length > 0 ? [{ id, subject: words.join(" "), tests }] : [];
  });
}

async function plainVerdict(copy: string, { id, tests }: Commit, command: string): Promise<PlainVerdict> {
  /** `undefined` if the command passes. Otherwise the lines that speak of a failure, without their numbers. */
  async function failuresAt(commit: string, withNewTests: boolean = false): Promise<string[] | undefined> {
    await git(copy, "checkout", "--quiet", "--force", "--detach", commit);
    if (withNewTests) await git(copy, "restore", "--staged", "--worktree", "--source", id, "--", ...tests);
    const env = { ...Deno.env.toObject(), CI: "1", PYTHONDONTWRITEBYTECODE: "1" };
    const { code, stdout, stderr } = await runCommand("bash", ["-c", command], {
      cwd: copy,
      env,
      timeoutMs: TIMEOUT_MS,
    });
    if (code === 0) return undefined;
    return `${stdout}\n${stderr}`.match(FAILURE_LINE)?.map((line) => line.replace(/\b[\d.]+m?s?\b/g, "0")) ?? [];
  }
  const green = await failuresAt(id);
  if (!green) return await failuresAt(`${id}^`, true) ? "proven" : "unproven";
  const base = await failuresAt(`${id}^`);
  if (!base || exceeds(green, base)) return "failing";
  if (green.length === 0) return "undecided";
  return exceeds(await failuresAt(`${id}^`, true) ?? [], green) ? "proven" : "unproven";
}

/** Lines are counted, since some runners print the same line for different tests. */
function exceeds(lines: readonly string[], others: readonly string[]): boolean {
  const times = (line: string, list: readonly string[]): number => list.filter((item) => item === line).length;
  return lines.some((line) => times(line, lines) > times(line, others));
}

await runScript(async () => {
  const text = { type: "string" } as const;
  const { values, positionals: [folder] } = parseArgs({
    options: { commits: text, from: text, test: text, plain: text },
    allowPositionals: true,
  });
  const wanted = Number(values.commits ?? 20);
  if (!folder || !(wanted > 0)) throw new Error("Give a repository, as in: bench-history ../click --commits 20");
  const repository = resolve(Deno.env.get("THROUGHLINE_CALLER_DIR") ?? ".", folder);
  const commits = await commitsWithTestsAndSource(repository, values.from ?? "HEAD");
  const [flavour] = await buildWhatIsPossible([executableNamed("manifestation")]);
  const [program, ...start] = commandLine("manifestation", flavour);

  const tally = { agree: 0, differ: 0, undecided: 0, provenByProveAlone: 0 };
  await withTemporaryFolder(async (scratch) => {
    const copy = join(scratch, "copy");
    await runOrThrow("cp", ["-R", "-P", "-p", repository, copy]);
    const env = { ...Deno.env.toObject(), MANIFESTATION_HOME: join(scratch, "home") };
    for (const commit of commits.slice(0, wanted)) {
      const range = ["--base", `${commit.id}^`, "--head", commit.id, ...values.test ? ["--test", values.test] : []];
      const { stdout, stderr } = await runCommand(program, [...start, "prove", "--json", ...range], {
        cwd: repository,
        env,
      });
      const { verdict, reason, command, folder: cwd } = JSON.parse(stdout || "{}").data ??
        { verdict: "error", reason: stdout + stderr };
      const plainCommand = values.plain ?? (command && `cd ${shellLine([cwd || "."])} && ${command}`);
      const plain = plainCommand ? await plainVerdict(copy, commit, plainCommand) : "undecided";
      const outcome = plain === "undecided" ? plain : plain === verdict ? "agree" : "differ";
      tally[outcome]++;
      if (outcome === "differ" && verdict === "proven") tally.provenByProveAlone++;
      console.log([commit.id, outcome, `prove: ${verdict}`, `split: ${plain}`, command, commit.subject].join("\t"));
      if (outcome !== "agree") console.log(`    ${reason}`);
    }
  });
  console.log(
    `${tally.agree} of ${tally.agree + tally.differ} verdicts agree, and ${tally.provenByProveAlone} are proven by ` +
      `prove alone. The split could not judge ${tally.undecided} more.`,
  );
  return tally.provenByProveAlone === 0;
});

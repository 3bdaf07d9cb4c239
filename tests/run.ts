// scripts/run test [--static] [EXECUTABLE…]: every check, or those of some executables, or only the static ones.
// scripts/run test --built: only the end-to-end tests, on the binaries that are in dist/bin already.
import { join, relative } from "node:path";
import { hasPosixShell } from "../src/shared/platform.ts";
import { listFolder, statIfPresent } from "../src/shared/storage/files.ts";
import { readTextFile } from "../src/shared/storage/text_file.ts";
import { messageOf } from "../src/shared/values.ts";
import { buildWhatIsPossible } from "../scripts/lib/build.ts";
import { type Flavour, selectExecutables, sourceFolder } from "../scripts/lib/executables.ts";
import { runScript } from "../scripts/lib/main.ts";
import { ROOT, runVisibly } from "../scripts/lib/project.ts";

/** Their stand-ins are shell scripts. */
const POSIX_ONLY = ["gsd_workflow", "throughline/doctor_test.ts", "throughline/setup_test.ts"]
  .map((path) => `tests/e2e/${path}`);

/** Tests with real clients mostly wait for them, so more files run at once than there are cores. */
const CLIENT_JOBS = String(Math.min(navigator.hardwareConcurrency * 2, 8));

const tally = { passed: 0, failed: 0, skipped: 0 };
const failures: string[] = [];

function heading(title: string): void {
  console.log(`\n== ${title} (${Math.round(performance.now() / 1000)} s)`);
}

function fail(title: string, count: number = 1): void {
  tally.failed += count;
  failures.push(title);
}

/** A check that is no test: it adds to the failures, but never to the passes. */
async function check(title: string, args: string[]): Promise<void> {
  heading(title);
  if (!await runVisibly(Deno.execPath(), args)) fail(title);
}

async function runTests(title: string, folders: string[], flavour?: Flavour, jobs?: string): Promise<void> {
  const leftOut = hasPosixShell() ? [] : POSIX_ONLY;
  const present = folders.filter((folder) => statIfPresent(join(ROOT, folder)) && !leftOut.includes(folder));
  if (present.length === 0) return;
  heading(title);
  const report = await Deno.makeTempFile({ suffix: ".xml" });
  const args = ["test", "-A", "--no-check", "--parallel", "--reporter=dot", `--junit-path=${report}`, ...present];
  if (flavour && leftOut.length > 0) {
    console.log(`Left out, for want of a POSIX shell: ${leftOut.join(", ")}`);
    args.push(`--ignore=${leftOut.join(",")}`);
  }
  const env = { ...flavour && { THROUGHLINE_FLAVOUR: flavour }, ...jobs && { DENO_JOBS: jobs } };
  const succeeded = await runVisibly(Deno.execPath(), args, env);
  const cases = (readTextFile(report) ?? "").split("<testcase ").slice(1);
  await Deno.remove(report);
  const failed = cases.filter((text) => /<(failure|error)\b/.test(text)).length;
  const skipped = cases.filter((text) => /<skipped\b/.test(text)).length;
  tally.passed += cases.length - failed - skipped;
  tally.skipped += skipped;
  if (!succeeded) fail(title, Math.max(failed, 1));
}

async function runStaticChecks(): Promise<void> {
  await check("Format", ["fmt", "--check", "--quiet"]);
  await check("Lint", ["lint", "--quiet"]);
  const annotations = "--rules-include=explicit-function-return-type,explicit-module-boundary-types";
  await check("Type annotations", ["lint", "--quiet", annotations, "src", "scripts"]);
  await check("Types", ["check", "--quiet", "--frozen", "src", "scripts", "tests/run.ts", "tests/campaign"]);
  await check("Generated files", ["run", "-A", "scripts/generate.ts", "--check"]);
}

function runServersThroughThroughline(folders: string[]): Promise<void> {
  const servers = folders.filter((folder) => folder !== "tests/e2e/throughline");
  return runTests("End-to-end tests through throughline NAME", servers, "combined");
}

function foldersIn(suite: string): string[] {
  return listFolder(join(ROOT, suite)).filter((entry) => entry.isDirectory).map(({ name }) => `${suite}/${name}`);
}

async function runOnBuiltBinaries(): Promise<void> {
  await runTests("End-to-end tests on the binary", foldersIn("tests/e2e"), "binary");
  await runServersThroughThroughline(foldersIn("tests/e2e"));
}

async function runSuites(names: string[]): Promise<void> {
  const executables = selectExecutables(names);
  const subjects = executables.map(({ name }) => relative(join(ROOT, "src"), sourceFolder(name)));
  const under = (suite: string): string[] =>
    names.length > 0 ? subjects.map((subject) => `${suite}/${subject}`) : foldersIn(suite);
  const notUnitTests = ["tests/campaign", "tests/clients", "tests/e2e", "tests/fixtures", "tests/support"];
  await runTests("Unit tests", under("tests").filter((folder) => !notUnitTests.includes(folder)));

  heading("Build");
  const flavours = await buildWhatIsPossible(executables);
  for (const flavour of flavours) await runTests(`End-to-end tests on the ${flavour}`, under("tests/e2e"), flavour);
  if (flavours.includes("binary") && subjects.includes("throughline")) {
    await runServersThroughThroughline(under("tests/e2e"));
  }
  await runTests("Tests with real clients", under("tests/clients"), flavours[0], CLIENT_JOBS);
}

await runScript(async () => {
  if (Deno.args.includes("--built")) await runOnBuiltBinaries();
  else {
    await runStaticChecks();
    if (!Deno.args.includes("--static")) await runSuites(Deno.args).catch((error) => fail(messageOf(error)));
  }
  heading("Result");
  for (const title of failures) console.log(`Failed: ${title}`);
  if (tally.skipped > 0) console.log(`${tally.skipped} skipped, for the reasons printed above`);
  console.log(`${tally.passed} passed, ${tally.failed} failed`);
  return tally.failed === 0;
});

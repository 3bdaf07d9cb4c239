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

/**
 * Every end-to-end test runs on the binary. These run again on the bundle, which has the release's Deno and permissions,
 * and through `throughline NAME`, which differs only in how a server is started.
 */
const RERUNS = {
  bundle: [
    "decision_state",
    "gdd_state",
    "gsd_workflow",
    "throughline",
    // The rest of manifestation's tests take most of the suite's time, and use the runtime in the same ways.
    "manifestation/control_test.ts",
    "manifestation/honest_test.ts",
    "manifestation/interface_test.ts",
  ],
  combined: [
    "decision_state/server_test.ts",
    "gdd_state/command_line_test.ts",
    "gdd_state/protocol_test.ts",
    "gsd_workflow/init_test.ts",
    "gsd_workflow/relay_test.ts",
    "gsd_workflow/verdict_test.ts",
    "manifestation/honest_test.ts",
    "manifestation/interface_test.ts",
  ],
};

/** How many files run at once. Tests wait for processes, most of all for real clients, so there are more than cores. */
const JOBS = navigator.hardwareConcurrency + 1;
const CLIENT_JOBS = Math.min(navigator.hardwareConcurrency * 2, 8);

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

async function runTests(title: string, folders: string[], flavour?: Flavour, jobs: number = JOBS): Promise<void> {
  const leftOut = hasPosixShell() ? [] : POSIX_ONLY;
  const present = folders.filter((folder) =>
    statIfPresent(join(ROOT, folder)) && !leftOut.some((path) => folder.startsWith(path))
  );
  if (present.length === 0) return;
  heading(title);
  const report = await Deno.makeTempFile({ suffix: ".xml" });
  const args = ["test", "-A", "--no-check", "--parallel", "--reporter=dot", `--junit-path=${report}`, ...present];
  if (flavour && leftOut.length > 0) {
    console.log(`Left out, for want of a POSIX shell: ${leftOut.join(", ")}`);
    args.push(`--ignore=${leftOut.join(",")}`);
  }
  const env = { ...flavour && { THROUGHLINE_FLAVOUR: flavour }, DENO_JOBS: String(jobs) };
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
  await runTests("Imports", ["tests/architecture"]);
  for (const path of [...rerunPaths("bundle"), ...rerunPaths("combined")]) {
    if (!statIfPresent(join(ROOT, path))) fail(`tests/run.ts names ${path}, which is not there`);
  }
}

function rerunPaths(flavour: keyof typeof RERUNS): string[] {
  return RERUNS[flavour].map((path) => `tests/e2e/${path}`);
}

/** Runs those of a flavour's reruns that lie in `folders`. */
function rerun(flavour: keyof typeof RERUNS, folders: string[]): Promise<void> {
  const paths = rerunPaths(flavour).filter((path) => folders.some((folder) => `${path}/`.startsWith(`${folder}/`)));
  const title = flavour === "bundle" ? "on the bundle" : "through throughline NAME";
  return runTests(`End-to-end tests ${title}`, paths, flavour);
}

function foldersIn(suite: string): string[] {
  return listFolder(join(ROOT, suite)).filter((entry) => entry.isDirectory).map(({ name }) => `${suite}/${name}`);
}

async function runOnBuiltBinaries(): Promise<void> {
  await runTests("End-to-end tests on the binary", foldersIn("tests/e2e"), "binary");
  await rerun("combined", foldersIn("tests/e2e"));
}

async function runSuites(names: string[]): Promise<void> {
  const executables = selectExecutables(names);
  const subjects = executables.map(({ name }) => relative(join(ROOT, "src"), sourceFolder(name)));
  const under = (suite: string): string[] =>
    names.length > 0 ? subjects.map((subject) => `${suite}/${subject}`) : foldersIn(suite);
  const notUnitTests = ["architecture", "campaign", "clients", "e2e", "fixtures", "other_clients", "support"].map((
    name,
  ) => `tests/${name}`);
  await runTests("Unit tests", under("tests").filter((folder) => !notUnitTests.includes(folder)));

  heading("Build");
  const flavours = await buildWhatIsPossible(executables);
  await runTests(`End-to-end tests on the ${flavours[0]}`, under("tests/e2e"), flavours[0]);
  if (flavours.includes("binary")) {
    await rerun("bundle", under("tests/e2e"));
    if (subjects.includes("throughline")) await rerun("combined", under("tests/e2e"));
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

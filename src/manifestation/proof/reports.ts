// Asks test runners to name every test, without changing which tests run or what counts as a pass.
import { isAbsolute, join, relative } from "node:path";
import { shellLine } from "../../shared/process/shell_words.ts";
import { listFolder, statIfPresent } from "../../shared/storage/files.ts";
import { leadsInside, realLocation } from "../../shared/storage/paths.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { asObject, tryParseJson } from "../../shared/values.ts";
import type { Workspace } from "../workspace/mod.ts";
import NODE_PRELOAD from "./node_preload.cjs.txt" with { type: "text" };
import { jestReport } from "./runners/jest.ts";
import { junitXml } from "./runners/junit.ts";
import type { Report } from "./runners/mod.ts";
import { FILE_MARKER } from "./runners/tap.ts";

export interface ReportRequest {
  command: string;
  env: Record<string, string>;
  /** The reports that were written, once the command has ended. */
  collect(): Report[];
  /** The command's own last step, if it speaks of tests and was not reached. */
  skippedStep(): string | undefined;
}

/** Flags that have no variable, so they reach only a runner that the command itself names. */
const FLAGS: ReadonlyArray<[RegExp, string]> = [
  [/(?<=\bcargo(?: \+\S+)? (?:test|nextest run))(?= |$)(?!.*(fail-fast|--max-fail))/gm, " --no-fail-fast"],
  [/(?<= -m unittest(?: discover)?)(?! discover)(?= |$)/gm, " -v"],
  // The command's own -r replaces the one in PYTEST_ADDOPTS.
  [/(?<=\bpytest\b[^;&|]* -r ?[fEsxXaw]+)(?= |$)/gm, "fEpX"],
];

/** The last `&&` of a command with no quotes before it, where tests follow. */
const LAST_TEST_STEP = /^([^"'`]*&&)(?=[^&]*(test|jest|mocha|spec))(?!.*&&)/;

const JAVA_BUILD_FILES = ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
const JAVA_REPORT_FOLDER = /(surefire-reports|failsafe-reports|test-results)$/;

/** Prepares one run of `command` in the workspace's `folder`, after the checkout. */
export function requestReports(workspace: Workspace, command: string, folder: string): ReportRequest {
  const root = realLocation(workspace.root);
  const reports = Deno.makeTempDirSync({ dir: workspace.scratch, prefix: "reports-" });
  const preload = join(reports, "node_preload.cjs");
  Deno.writeTextFileSync(preload, NODE_PRELOAD);
  Deno.writeTextFileSync(join(reports, "settings.json"), JSON.stringify({ marker: FILE_MARKER, root }));
  const extended = (name: string, flags: string): string => `${workspace.env[name] ?? ""} ${flags}`.trim();

  // A report that the commit itself holds is not this run's.
  const xmlFiles = (): string[] => namedXmlFiles(command, join(root, folder), root);
  const stale = new Map(xmlFiles().map((path) => [path, statIfPresent(path)?.mtime?.getTime()]));
  const isNew = (path: string): boolean => stale.get(path) !== statIfPresent(path)?.mtime?.getTime();
  // Under Node's permission model, a process may not read the preloaded file.
  const mayPreload = !/--(experimental-)?permission\b/.test(command + readTextFile(join(root, folder, "package.json")));
  const reached = join(reports, "last-step");
  const flagged = FLAGS.reduce((text, [place, flag]) => text.replace(place, flag), command);
  return {
    command: flagged.replace(LAST_TEST_STEP, (steps) => `${steps} : > ${shellLine([reached])} &&`),
    skippedStep: () =>
      LAST_TEST_STEP.test(command) && !statIfPresent(reached) ? command.replace(LAST_TEST_STEP, "").trim() : undefined,
    env: {
      ...mayPreload && { NODE_OPTIONS: extended("NODE_OPTIONS", `--require ${JSON.stringify(preload)}`) },
      PYTEST_ADDOPTS: extended("PYTEST_ADDOPTS", "-rfEpX --continue-on-collection-errors"),
      GOFLAGS: extended("GOFLAGS", "-test.v"),
      // A task that a monorepo tool replays from its cache has not run.
      TURBO_FORCE: "true",
      NX_SKIP_NX_CACHE: "true",
    },
    collect: () => [...jsonReports(reports, root), ...xmlFiles().filter(isNew).flatMap(xmlReport)],
  };
}

function jsonReports(folder: string, root: string): Report[] {
  const fromRoot = (path: string): string => isAbsolute(path) ? relative(root, path).replaceAll("\\", "/") : path;
  return listFolder(folder).flatMap(({ name }) => {
    const runner = name.match(/^\d+\.(\w+)\.json$/)?.[1];
    const report = runner && tryParseJson(readTextFile(join(folder, name)) ?? "");
    if (!runner || !report) return [];
    const reading = { ...jestReport(report, fromRoot), stoppedEarly: asObject(report).stoppedEarly === true };
    return [{ runner, reading }];
  });
}

function xmlReport(path: string): Report[] {
  const reading = junitXml(readTextFile(path) ?? "");
  return reading ? [{ reading }] : [];
}

/** The XML files that the command names, and those that Maven and Gradle always write. */
function namedXmlFiles(command: string, cwd: string, root: string): string[] {
  const named = (command.match(/[\w./-]+\.xml\b/g) ?? []).map((path) => join(cwd, path))
    .filter((path) => leadsInside(root, path) && statIfPresent(path)?.isFile);
  const isJava = JAVA_BUILD_FILES.some((name) => statIfPresent(join(cwd, name)));
  return isJava ? [...named, ...javaReports(cwd, false)] : named;
}

function javaReports(folder: string, isInside: boolean): string[] {
  return listFolder(folder).flatMap(({ name, isDirectory }) => {
    const path = join(folder, name);
    if (!isDirectory) return isInside && /^TEST-.*\.xml$/.test(name) ? [path] : [];
    return /^(\.|src$|node_modules$)/.test(name) ? [] : javaReports(path, isInside || JAVA_REPORT_FOLDER.test(name));
  });
}

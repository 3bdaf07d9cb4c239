// What the tools that test each package of a monorepo say when one package has failed.

/** pnpm and Yarn 1 end at the first failure, and do not say whether a package was left. Nx and Lerna do. */
const STOPPED = /ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|^error Command failed\.\nExit code: |^Tasks not run because /m;
const TURBO_SUMMARY = /^ *Tasks: +(\d+) successful, (\d+) total\n(?:.*\n){1,4}? *Failed: +(.+)/m;

export function leftOutPackages(output: string): boolean {
  const [, successful, total, failed] = output.match(TURBO_SUMMARY) ?? [];
  return failed ? Number(successful) + failed.split(", ").length < Number(total) : STOPPED.test(output);
}

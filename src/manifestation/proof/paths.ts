// What a path is, by its name.

const TEST_PATHS: readonly RegExp[] = [
  /(^|\/)(tests?|__tests?__|__snapshots__|__mocks__|_*fixtures_*|test[-_]?(data|utils?|helpers?|support))\//i,
  /(^|\/)(e2e|cypress|(unit|integration|functional)[-_]?tests?|[\w.]+\.(Unit)?Tests)\//,
  /^testing\/|^t\/.*\.t$|(^|\/)spec\/.*\.(rb|[cm]?[jt]sx?|lua)$/,
  /[._]test\.\w+$|\.(spec|test-d|cy)\.\w+$|-test\.[cm]?js$|_spec\.(rb|[jt]s|lua)$|_tests\.(py|rs)$/,
  /(^|\/)(test([_-][^/]*|s?)\.(py|[cm]?[jt]sx?|sh|rb|rs|c|cpp)|setupTests\.\w+)$/,
  /[a-z\d]Tests?\.(java|kt|scala|cs|php|swift)$|\.(snap|snapshot|ambr|golden|bats)$/,
];

const TOOLING_PATHS: readonly RegExp[] = [
  /^\.(github|gitlab|circleci|husky|vscode|idea|devcontainer|changeset|claude|codex|cursor)\//,
  /(^|\/)\.(manifestation|claude-state|design)\//,
  /(^|\/)(\.(git(ignore|attributes|-blame-ignore-revs)|editorconfig|mailmap|npmignore|dockerignore|flake8)|CODEOWNERS)$/,
  /(^|\/)\.?(eslint|prettier|biome|ruff|rustfmt|clippy|golangci|markdownlint|renovate|codecov)(rc|ignore|\.config)?(\.\w+)?$/,
  /^\.(gitlab-ci|travis|pre-commit-config|readthedocs)\.ya?ml$/,
];

/** Whether a file is a test, or a fixture, snapshot or helper of tests. */
export function looksLikeTest(path: string): boolean {
  return TEST_PATHS.some((pattern) => pattern.test(path));
}

/** Whether a file sets up CI, an editor or a linter, so that no test could notice a change to it. */
export function isTooling(path: string): boolean {
  // A linter's name may also be that of a module, such as src/eslint.ts.
  const isModule = isCode(path) && !/(^|\/)\.|\.config\./.test(path);
  return !isModule && TOOLING_PATHS.some((pattern) => pattern.test(path));
}

export function isCode(path: string): boolean {
  return /\.([cm]?[jt]sx?|py|sh|rb|go|rs|php|java|c|h)$/.test(path);
}

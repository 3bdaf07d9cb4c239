// Files that the server never commits, since it runs none of the hooks that would have stopped them.
import { redactText } from "../../shared/storage/redact.ts";
import type { Task } from "../model/plan.ts";
import { looksLikeTest } from "../proof/mod.ts";
import { type Change, pathMatcher, type Store } from "../workspace/mod.ts";

const SECRET_NAME =
  /(^|\/)(\.env(\.[^/]+|rc)?|[^/]+\.(env|pem|key|p8|p12|pfx|jks|keystore|ppk)|id_(rsa|dsa|ecdsa|ed25519)|\.netrc|\.pypirc|\.git-credentials)$/i;
const SOURCE_OR_PROSE = /\.([cm]?[jt]sx?|py|md)$/;
const EXAMPLE_NAME = /(^|[./_-])(example|sample|template|dist|defaults)([._-][^/]*)?$/i;

/** A line of a key file, of a cloud service account, or of an `.npmrc` that is logged in. */
const KEY_LINE = '^(-----BEGIN [A-Z ]*PRIVATE KEY| *"private_key": *"-----BEGIN|//.*:_authToken=[^$])';

/** The changed `.env` and key files, apart from examples and from fixtures that the task lists. */
export async function secretFiles(
  store: Store,
  commit: string,
  changes: readonly Change[],
  task: Task,
): Promise<string[]> {
  const paths = changes.filter(({ kind }) => kind !== "deleted").map(({ path }) => path);
  const withKeys = await filesWithKeys(store, commit, paths.filter((path) => !SOURCE_OR_PROSE.test(path)));
  const isListed = pathMatcher([...task.test_files, ...task.shared_files]);
  const isFixture = (path: string): boolean =>
    isListed(path) && (looksLikeTest(path) || EXAMPLE_NAME.test(path) || task.test_files.includes(path));
  const secrets = [];
  for (const path of paths.filter((path) => !isFixture(path))) {
    const isNamedSo = SECRET_NAME.test(path) && !SOURCE_OR_PROSE.test(path);
    if (withKeys.includes(path) || (isNamedSo && !await isHarmlessExample(store, commit, path))) secrets.push(path);
  }
  return secrets;
}

async function isHarmlessExample(store: Store, commit: string, path: string): Promise<boolean> {
  const text = EXAMPLE_NAME.test(path) ? await store.read(commit, path) : undefined;
  return text !== undefined && redactText(text) === text;
}

/** The paths go on a command line, so they are searched in batches. */
async function filesWithKeys(store: Store, commit: string, paths: readonly string[]): Promise<string[]> {
  const found = [];
  for (let at = 0; at < paths.length; at += 100) {
    const { stdout } = await store.git.attempt([
      "grep",
      "-lzIE",
      "-e",
      KEY_LINE,
      commit,
      "--",
      ...paths.slice(at, at + 100),
    ]);
    found.push(...stdout.split("\0").filter(Boolean).map((entry) => entry.slice(commit.length + 1)));
  }
  return found;
}

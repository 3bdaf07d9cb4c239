// A task's change, file by file, cut to what a page can show.
import { parsePatch, type StructuredPatch } from "diff";
import { Git } from "../../shared/process/git.ts";
import { which } from "../../shared/process/which.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { clip } from "../../shared/values.ts";
import type { FileDiff } from "./api_types.ts";

const MAX_LINES_PER_FILE = 2000;
const MAX_LINES = 20_000;
const MAX_LINE_LENGTH = 1000;

/** No program that the repository names is run, and no setting changes the format. */
const PLAIN_DIFF = [
  ...["-c", "diff.suppressBlankEmpty=false", "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative"],
  ...["--submodule=short", "--find-renames", "--unified=3", "--src-prefix=a/", "--dst-prefix=b/"],
];

/** Null if git is missing or cannot compare the two commits. A partial clone does not fetch them. */
export async function readDiff(root: string, range: string): Promise<FileDiff[] | null> {
  if (!which("git")) return null;
  const env = { GIT_NO_LAZY_FETCH: "1" };
  const { code, stdout } = await new Git(root).attempt([...PLAIN_DIFF, range, "--"], { env });
  if (code !== 0) return null;
  const patches = stdout ? parsePatch(stdout) : [];
  const limit = linesPerFile(patches.map(({ hunks }) => hunks.reduce((sum, { lines }) => sum + lines.length, 0)));
  return patches.map((patch) => fileDiff(patch, limit));
}

/** The longest files are cut first, so that a lock file cannot crowd out the source. */
function linesPerFile(lengths: number[]): number {
  let limit = MAX_LINES_PER_FILE;
  while (lengths.reduce((sum, length) => sum + Math.min(length, limit), 0) > MAX_LINES) limit = Math.floor(limit / 2);
  return limit;
}

function fileDiff(patch: StructuredPatch, limit: number): FileDiff {
  const path = withoutPrefix(patch.isDelete ? patch.oldFileName : patch.newFileName);
  const file: FileDiff = { path, note: noteOn(patch), added: 0, removed: 0, hunks: [], leftOut: 0 };
  let room = limit;
  for (const { oldStart, newStart, lines } of patch.hunks) {
    file.added += lines.filter((line) => line.startsWith("+")).length;
    file.removed += lines.filter((line) => line.startsWith("-")).length;
    const kept = room > 0 ? redactLines(lines).slice(0, room) : [];
    if (kept.length > 0) {
      file.hunks.push({
        oldStart,
        newStart,
        lines: kept.map((line) => clip(line, MAX_LINE_LENGTH)),
      });
    }
    file.leftOut += Math.max(0, lines.length - room);
    room -= kept.length;
  }
  return file;
}

/** Without the signs and as one text, since a private key spans lines. Carriage returns would break a line in two. */
function redactLines(lines: string[]): string[] {
  const texts = lines.map((line) => line.slice(1).replace(/\r$/, "").replaceAll("\r", "\\r"));
  const redacted = redactText(texts.join("\n")).split("\n");
  // A secret of several lines has become one. Blank lines take the place of the rest, so that the numbers stay right.
  const missing = texts.length - redacted.length;
  const at = redacted.findIndex((line) => /REDACTED:.*key/i.test(line)) + 1;
  return redacted.toSpliced(at, 0, ...Array<string>(missing).fill("")).map((text, at) => lines[at]?.[0] + text);
}

function noteOn({ isCreate, isDelete, isRename, isBinary, oldFileName, oldMode, newMode }: StructuredPatch): string {
  return [
    isCreate && "New",
    isDelete && "Deleted",
    isRename && `Renamed from ${withoutPrefix(oldFileName)}`,
    isBinary && "Binary",
    oldMode && newMode && `Mode ${oldMode} → ${newMode}`,
  ].filter(Boolean).join(", ");
}

function withoutPrefix(name: string = ""): string {
  return name.slice("a/".length);
}

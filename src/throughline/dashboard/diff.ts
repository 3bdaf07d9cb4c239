// A task's change, file by file, cut to what a page can show.
import { diffArrays, parsePatch, type StructuredPatch } from "diff";
import { redactText } from "../../shared/storage/redact.ts";
import { clip } from "../../shared/values.ts";
import { gitOutput } from "../overview/git.ts";
import type { FileDiff } from "./api_types.ts";

const MAX_LINES_PER_FILE = 2000;
const MAX_LINES = 20_000;
const MAX_LINE_LENGTH = 1000;

/** No program that the repository names is run, and no setting changes the format. */
const PLAIN_DIFF = [
  ...["-c", "diff.suppressBlankEmpty=false", "-c", "diff.relative=false"],
  ...["diff", "--no-ext-diff", "--no-textconv", "--no-color"],
  ...["--submodule=short", "--find-renames", "--unified=3", "--src-prefix=a/", "--dst-prefix=b/"],
];

/** Null if git is missing or cannot compare the two commits. */
export async function readDiff(root: string, range: string): Promise<FileDiff[] | null> {
  const stdout = await gitOutput(root, [...PLAIN_DIFF, range, "--"]);
  if (stdout === undefined) return null;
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
    const kept = room > 0 ? redactLines(lines).slice(0, room).map((line) => clip(line, MAX_LINE_LENGTH)) : [];
    if (kept.length > 0) file.hunks.push({ oldStart, newStart, lines: kept });
    file.leftOut += Math.max(0, lines.length - room);
    room -= kept.length;
  }
  return file;
}

/** Without the signs and as one text, since a private key spans lines. Carriage returns would break a line in two. */
function redactLines(lines: string[]): string[] {
  const texts = lines.map((line) => line.slice(1).replace(/\r$/, "").replaceAll("\r", "\\r"));
  const redacted = redactText(texts.join("\n")).split("\n");
  const aligned = redacted.length === texts.length ? redacted : alignedWith(texts, redacted);
  return lines.map((line, at) => line.charAt(0) + (aligned[at] ?? ""));
}

/** A secret of several lines has become one line. Blank lines follow it, so that the rest keep their sign and number. */
function alignedWith(original: string[], redacted: string[]): string[] {
  const aligned: string[] = [];
  let originalLines = 0;
  for (const { value, added, removed } of diffArrays(original, redacted)) {
    while (!added && !removed && aligned.length < originalLines) aligned.push("");
    if (!removed) { for (const line of value) aligned.push(line); }
    if (!added) originalLines += value.length;
  }
  return aligned;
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

import { systemCode, ToolError } from "../errors.ts";
import { messageOf, ownValue } from "../values.ts";

const NO_SPACE = "the disk is full. Free some space, then try again";
const NO_ACCESS = "permission was denied. Make its folder writable for this user, then try again";

const EXPLANATIONS: Record<string, string> = {
  ENOSPC: NO_SPACE,
  EDQUOT: NO_SPACE,
  EACCES: NO_ACCESS,
  EPERM: NO_ACCESS,
  EROFS: "the file system is read-only. Mount it writable or use another folder, then try again",
  ENOTDIR: "a file stands where one of its folders should be. Move that file, then try again",
  EISDIR: "a folder has that name. Move the folder, then try again",
};

/** Turns a system error from writing `path` into one that says what to do. */
export function explainWriteError(error: unknown, path: string): ToolError {
  if (error instanceof ToolError) return error;
  const explanation = ownValue(EXPLANATIONS, systemCode(error) ?? "") ??
    `${messageOf(error)}. Check the disk and the folder, then try again`;
  return new ToolError("operation_failed", "WRITE_FAILED", `Cannot write ${path}: ${explanation}.`, { path });
}

import { brokenFile } from "../../shared/errors.ts";
import { readBytesIfPresent } from "../../shared/storage/files.ts";
import { encodingOf, withLineFeeds } from "../../shared/storage/text_file.ts";

/**
 * As `readTextFile`, for a file that we write back, which would make the loss of an unreadable letter final.
 *
 * @throws {ToolError} `FILE_BROKEN`
 */
export function readOwnText(path: string): string | undefined {
  const bytes = readBytesIfPresent(path);
  try {
    return bytes && withLineFeeds(new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes));
  } catch {
    throw brokenFile(path, "is not UTF-8 text", "Save it again as UTF-8");
  }
}

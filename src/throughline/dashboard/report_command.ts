import { resolve } from "node:path";
import { print, printNotice } from "../../shared/cli/output.ts";
import { type Invocation, UsageError } from "../../shared/cli/program.ts";
import { ToolError } from "../../shared/errors.ts";
import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { quote } from "../../shared/values.ts";
import { Stores } from "../overview/stores.ts";
import { projectRoot } from "../project.ts";
import { isOwnDocument, renderDocument } from "./document.ts";
import { takeSnapshot } from "./snapshot.ts";

export async function reportCommand(invocation: Invocation): Promise<number> {
  const [file, ...others] = invocation.operands;
  if (file === undefined || others.length > 0) throw new UsageError("Name one file, as in: report review.html");
  // A browser needs the ending.
  if (!/\.html?$/i.test(file)) throw new UsageError(`The file's name must end in .html, and ${quote(file)} does not.`);
  const path = resolve(file);
  if (!invocation.has("force")) refuseOtherFile(path);

  const data = await takeSnapshot(new Stores(projectRoot(invocation), { watch: true }));
  writeAtomically(path, (await renderDocument(data)).html);
  const { problems } = data.overview;
  print(invocation.has("json") ? JSON.stringify({ path, problems }) : `Wrote ${path}`);
  for (const { source, message } of problems) printNotice(`warning: ${source}: ${message}`);
  return 0;
}

/** An empty file, as `mktemp` makes, has nothing to lose. */
function refuseOtherFile(path: string): void {
  const text = statIfPresent(path)?.isFile ? readTextFile(path) : undefined;
  if (!text || isOwnDocument(text)) return;
  const message = `${path} exists and is not a Throughline report. Choose another name, or add --force to replace it.`;
  throw new ToolError("state_conflict", "FILE_EXISTS", message, { path });
}

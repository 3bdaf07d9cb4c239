// A campaign that cannot fail proves nothing. These take one safeguard out of a scratch copy of the product.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { ownValue } from "../../src/shared/values.ts";
import { ROOT, runVisibly } from "../support/build.ts";

interface Edit {
  /** In src/shared/storage/. */
  file: string;
  from: string;
  to: string;
}

const SABOTAGES: Record<string, readonly Edit[]> = {
  lock: [{ file: "lock.ts", from: "if (!tryLockNow(file)) await file.lock(true);", to: "" }],
  fsync: [
    { file: "disk.ts", from: "sync: () => file.syncSync()", to: "sync: () => {}" },
    { file: "disk.ts", from: "folder.syncSync();", to: "" },
  ],
  rename: [{
    file: "atomic_write.ts",
    from: "disk.rename(temporary, target);",
    to: "discard(target); createFile(target, content); discard(temporary);",
  }],
};

/** Runs the campaign of a copy that lacks `safeguard`, and resolves to whether it passed. */
export async function runWithout(safeguard: string, args: readonly string[]): Promise<boolean> {
  const edits = ownValue(SABOTAGES, safeguard);
  if (!edits) throw new Error(`--without takes one of: ${Object.keys(SABOTAGES).join(", ")}.`);
  const copy = Deno.makeTempDirSync({ prefix: "throughline-sabotaged-" });
  try {
    for (const name of ["src", "scripts", "tests", "deno.json", "deno.lock"]) {
      cpSync(join(ROOT, name), join(copy, name), { recursive: true });
    }
    for (const edit of edits) apply(join(copy, "src", "shared", "storage", edit.file), edit);
    console.log(`The ${safeguard} is taken out of a scratch copy, so this campaign should fail.`);
    const config = `--config=${join(copy, "deno.json")}`;
    return await runVisibly(Deno.execPath(), [
      "run",
      "-A",
      config,
      join(copy, "tests", "campaign", "main.ts"),
      ...args,
    ]);
  } finally {
    Deno.removeSync(copy, { recursive: true });
  }
}

function apply(path: string, { file, from, to }: Edit): void {
  const pieces = Deno.readTextFileSync(path).split(from);
  if (pieces.length !== 2) {
    throw new Error(`${file} no longer holds \`${from}\` once. Update tests/campaign/sabotage.ts.`);
  }
  Deno.writeTextFileSync(path, pieces.join(to));
}

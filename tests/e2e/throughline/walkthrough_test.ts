import { join } from "node:path";
import { Lexer } from "marked";
import { shellLine } from "../../../src/shared/process/shell_words.ts";
import { assert } from "../../support/assert.ts";
import { binaryPath, ROOT } from "../../support/build.ts";
import { projectTest } from "../../support/project.ts";

/** Commits, dates and ids differ from run to run. */
const steady = (text: string) => text.replace(/\b[0-9a-f]{7}\.\./g, "BASE..").replace(/dec-\d{8}-[\w-]+/g, "ID").trim();

/** A line of `…` stands for any lines. */
const patternOf = (shown: string) => new RegExp(`^${steady(shown).split(/\n?…\n?/).map(RegExp.escape).join("[^]*")}$`);

const blocksOf = (page: string) =>
  Lexer.lex(Deno.readTextFileSync(join(ROOT, page))).filter(({ type }) => type === "code");

projectTest("the walkthrough's commands print what it and the README show", async (project) => {
  const download = `gzip -1 <${shellLine([binaryPath("throughline")])} >throughline-0.gz; sha256sum *.gz >SHA256SUMS`;
  const blocks = blocksOf("docs/walkthrough.md");
  const commands = blocks.filter(({ lang }) => lang === "sh");
  const script = [download, ...commands.map(({ text }) => `${text}\nprintf '\\0%d\\0' $?`)].join("\n");
  const { stdout, stderr } = await project.exec(["bash", "-c", script]);
  const printed = stdout.split("\0");

  commands.forEach((command, at) => {
    const next = blocks[blocks.indexOf(command) + 1];
    const shown = next?.lang === "text" ? next.text : "";
    assert.match(steady(printed[2 * at]), patternOf(shown), `${command.text}\n${printed[2 * at]}\n${stderr}`);
    assert.equal(printed[2 * at + 1], shown.startsWith("UNPROVEN") ? "1" : "0", `${command.text}\n${stderr}`);
  });

  const examples = blocksOf("README.md").filter(({ lang }) => lang === "console").flatMap(({ text }) =>
    text.split("\n")
  );
  const output = examples.filter((line) => line && !line.startsWith("$ "));
  assert.ok(output.length > 0);
  for (const line of output) assert.ok(steady(stdout).includes(steady(line)), line);
});

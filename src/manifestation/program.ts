import { print, printRaw } from "../shared/cli/output.ts";
import { type Command, type Invocation, type Program, UsageError } from "../shared/cli/program.ts";
import { JSON_OPTION } from "../shared/cli/tool_command.ts";
import { serveMcp } from "../shared/mcp/serve.ts";
import { asListing } from "../shared/tools/listing.ts";
import type { Toolset } from "../shared/tools/toolset.ts";
import generated from "./listing.generated.json" with { type: "json" };

const listing = asListing(generated);

const INSTRUCTIONS = "Use when the user asks to build, implement or add a feature. Call start_project, then do what " +
  "each reply's `next` says. Only the user answers questions and approves the spec and the plan. " +
  "The server writes and tests the code itself. To pick up earlier work, call list_projects. " +
  "To check a change that you made yourself, call prove_change.";

const NOTES = `Register it:
  claude mcp add manifestation -- /path/to/manifestation
  manifestation skill --install ~/.claude/skills

Variables:
  MANIFESTATION_AGENT            claude or codex (default: whichever is installed, Claude Code first)
  MANIFESTATION_MODEL            The agent's model (default: your own setting)
  MANIFESTATION_CLAUDE           The Claude Code program (default: claude on PATH)
  MANIFESTATION_CODEX            The Codex program (default: codex on PATH)
  MANIFESTATION_AGENT_COMMAND    Another agent, as a JSON list of a program and its arguments
  MANIFESTATION_HOME             Where approvals and the registry are kept (default: your state folder)
  MANIFESTATION_TEST_TIMEOUT_S   Time limit for one command (default: 600)
  MANIFESTATION_AGENT_TIMEOUT_S  Time limit for one agent call (default: 1800)
  MANIFESTATION_PROBE_BUDGET_S   Time for probing one change (default: 60)
  MANIFESTATION_MEMORY           off: neither read nor write .claude-state/

Agents and approved commands run as you, in copies of your repository.`;

async function loadTools(invocation: Invocation, folder: string = Deno.cwd()): Promise<Toolset> {
  const [{ toolsFor }, { createContext }] = await Promise.all([import("./tools/mod.ts"), import("./context.ts")]);
  const model = invocation.value("model");
  return toolsFor(createContext(folder, { ...Deno.env.toObject(), ...model && { MANIFESTATION_MODEL: model } }));
}

/** Also a command of `throughline`. */
export const proveCommand: Command = {
  name: "prove",
  summary: "Check that a test fails without your source change and passes with it, and that nothing else broke. " +
    "It needs no model and leaves the checkout alone. It exits with 1 for a bad verdict, and 3 if tests cannot run.",
  options: {
    base: { value: "REV", description: "What the change started from (default: the default branch)" },
    head: { value: "REV", description: "The commit to prove (default: the working tree)" },
    test: { value: "COMMAND", description: "The test command (default: found from the project's manifests)" },
    setup: { value: "COMMAND", description: "Run before the tests, such as npm ci" },
    copy: { value: "PATH", description: "An ignored file that the tests need, such as .env.test", repeatable: true },
    tests: { value: "GLOB", description: "More files that are tests", repeatable: true },
    "allow-removed": { value: "NAME", description: "A test that the change may delete or skip", repeatable: true },
    refactor: { description: "The change adds no behaviour: check only that what passed still passes" },
    strict: { description: "Fail if any part of the change is untested" },
    format: { value: "text|markdown", description: "markdown is a summary for a pull request (default: text)" },
    json: JSON_OPTION,
  },
  run: async (invocation) => await (await import("./prove/command.ts")).runProveCommand(invocation),
};

const verify: Command = {
  name: "verify",
  summary: "Prove in a throwaway workspace that a test command fails at one commit and passes at the next. " +
    "It needs no model and leaves the checkout alone.",
  options: {
    test: { value: "COMMAND", description: "Required. The test command" },
    red: { value: "REV", description: "The commit that adds the tests (default: the parent of --green)" },
    green: { value: "REV", description: "The commit that passes them (default: HEAD)" },
    setup: { value: "COMMAND", description: "Run before the tests at each commit, such as npm ci" },
    shared: { value: "GLOB", description: "Files that both commits may change", repeatable: true },
    json: JSON_OPTION,
  },
  run: async (invocation) => await (await import("./verify.ts")).verifyCommand(invocation),
};

const skill: Command = {
  name: "skill",
  summary: "Print or install the SKILL.md that starts this flow when you ask for a feature.",
  options: {
    install: { value: "DIR", description: "Write DIR/manifestation/SKILL.md, as in ~/.claude/skills" },
    force: { description: "Replace a SKILL.md that you wrote or edited" },
  },
  async run(invocation: Invocation): Promise<number> {
    const { installSkill, SKILL_TEXT } = await import("./skills/host.ts");
    const folder = invocation.value("install");
    if (folder === "") throw new UsageError("--install needs a folder, such as ~/.claude/skills.");
    if (folder === undefined) printRaw(SKILL_TEXT.trimEnd());
    else print(`Installed ${await installSkill(folder, invocation.has("force"))}`);
    return 0;
  },
};

export const program: Program = {
  name: "manifestation",
  summary: "design first, then a test-first agent loop that the server itself verifies",
  notes: NOTES,
  options: { model: { value: "NAME", description: "The agent's model, in place of MANIFESTATION_MODEL" } },
  serve: (invocation) =>
    serveMcp({
      name: "manifestation",
      instructions: INSTRUCTIONS,
      listing,
      statePath: ".manifestation",
      loadTools: (folder) => loadTools(invocation, folder),
      loadPrompts: async () => [(await import("./skills/host.ts")).hostPrompt],
      loadResources: async () => (await import("./skills/mod.ts")).skillResources(),
    }),
  tools: { listing, load: loadTools },
  commands: [proveCommand, verify, skill],
};

import type { JsonObject } from "../../../../src/shared/values.ts";
import type { Arguments, Ground } from "../ground.ts";
import type { Commands, Scenario } from "../scenario.ts";

const NAME = "decision-state";
const DECIDE = ["record-decision", "--title", "Use queues", "--decision", "Work goes through a queue"];
const WITH_EVIDENCE = [...DECIDE, "--evidence", "Peaks are ten times the mean"];
const RISK = ["update-state", "--append", '{"risks":["Lag"]}', "--reason", "Saw lag"];

function commands(...write: Arguments): Commands {
  return { write: [NAME, ...write], read: [NAME, "check"] };
}

/** A write to a store that already holds a decision and an update. */
function later(
  name: string,
  arrange: (ground: Ground, earlier: JsonObject) => Arguments | Promise<Arguments>,
): Scenario {
  return {
    name: `${NAME} ${name}`,
    async prepare(ground: Ground): Promise<Commands> {
      const decision = await ground.must(
        NAME,
        "record-decision",
        "--title",
        "Use files",
        "--decision",
        "Files",
        "--json",
      );
      const update = await ground.must(NAME, "update-state", "--append", '{"goals":["Ship"]}', "--json");
      return commands(...await arrange(ground, { ...decision, ...update }));
    },
  };
}

function writeAdrs(ground: Ground, status: string): Arguments {
  for (const name of ["0001-cache", "0002-queue"]) {
    ground.write(`adr/${name}.md`, `# ${name}\n\n## Status\n\n${status}\n\n## Decision\n\nWe will.\n`);
  }
  return ["import-adr", "adr"];
}

export const scenarios: readonly Scenario[] = [
  { name: `${NAME} first write`, prepare: () => commands(...WITH_EVIDENCE), slow: true },
  later("record-decision", (_, { id }) => [...DECIDE, "--supersedes", String(id)]),
  { ...later("record-decision with evidence", () => WITH_EVIDENCE), slow: true },
  { ...later("record-evidence", () => ["record-evidence", "--summary", "Peaks are high"]), slow: true },
  {
    ...later("reflect-outcome", () => ["reflect-outcome", "--summary", "It held", "--outcome", "success"]),
    slow: true,
  },
  later("revise-decision", (_, { id }) => ["revise-decision", "--id", String(id), "--status", "rejected"]),
  {
    ...later("revise-decision, reconfirming", async (ground) => {
      ground.write("queue.ts", "one");
      const { id } = await ground.must(NAME, ...DECIDE, "--evidence-context", '{"sources":"queue.ts"}', "--json");
      ground.write("queue.ts", "two");
      return ["revise-decision", "--id", String(id), "--title", "Use a queue", "--reconfirm"];
    }),
    slow: true,
  },
  {
    ...later("forget", async (ground, earlier) => {
      const { id } = await ground.must(NAME, ...WITH_EVIDENCE, "--supersedes", String(earlier.id), "--json");
      await ground.must(NAME, "revise-decision", "--id", String(id), "--title", "Use a queue");
      await ground.must(
        NAME,
        "reflect-outcome",
        "--decision-id",
        String(id),
        "--summary",
        "No",
        "--outcome",
        "failure",
      );
      return ["forget", "--id", String(id)];
    }),
    slow: true,
  },
  later("forget an update", (_, { update_id }) => ["forget", "--id", String(update_id)]),
  later("update-state", () => RISK),
  { ...later("undo", (_, { update_id }) => ["undo", String(update_id)]), slow: true },
  {
    ...later("resolve-merge", (ground) => {
      const sides = '<<<<<<< ours\n  "goals": ["Ship"]\n=======\n  "goals": ["Sell"]\n>>>>>>> theirs\n';
      ground.write(".claude-state/state.json", `{\n  "format": 1,\n${sides}}\n`);
      return ["resolve-merge"];
    }),
    slow: true,
  },
  { ...later("import-adr", (ground) => writeAdrs(ground, "Proposed")), slow: true },
  {
    ...later("import-adr again", async (ground) => {
      await ground.must(NAME, ...writeAdrs(ground, "Proposed"));
      return writeAdrs(ground, "Accepted");
    }),
    slow: true,
  },
  {
    ...later("export-adr", async (ground) => {
      await ground.must(NAME, ...DECIDE);
      return ["export-adr", "docs/adr"];
    }),
    inStages: true,
    slow: true,
  },
  {
    ...later("saving its cache", (ground) => {
      for (let at = 0; at < 40; at++) ground.write(`.claude-state/decisions/d${at}.json`, `{"title":"Rule ${at}"}`);
      return ["search-state", "--query", "rule"];
    }),
    slow: true,
  },
  {
    ...later("undoing what a crash left", async (ground) => {
      let crashed = false;
      await ground.run([NAME, ...RISK], ({ action, path }) => {
        crashed ||= action === "remove" && path.endsWith("journal.json");
        if (crashed) throw new Error("crashed");
      });
      return DECIDE;
    }),
    slow: true,
  },
];

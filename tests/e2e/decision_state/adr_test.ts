import { join } from "node:path";
import { appliesWhenIn, measureRetrieval } from "../../../scripts/bench/decision_state/retrieval.ts";
import { Decisions } from "../../../src/decision_state/mod.ts";
import { withScratch } from "../../support/scratch.ts";
import { assert } from "../../support/assert.ts";
import { cli, NAME, snapshot, warningsOf } from "../../support/decision_state.ts";
import { FLAVOUR, outsideData, projectTest } from "../../support/project.ts";

const corpus = outsideData("adr-corpus");
const symptoms = outsideData("adr-more");

const adr = (title, status, decision = "Do it.") =>
  `# ${title}\n\n## Status\n\n${status}\n\n## Decision\n\n${decision}\n`;

async function listed(project) {
  return (await cli(project, "search-state", "--types", "decision", "--limit", "1000")).data.results;
}

/** What must survive an export: each decision's standing and its words. */
async function decisionsIn(project) {
  const files = snapshot(project, ".claude-state/decisions");
  return (await listed(project)).map(({ id, title, status, date, superseded_by }) => {
    const {
      decision,
      rationale,
      context,
      alternatives,
      consequences,
      tags = [],
      files: governs = [],
      text,
      more_text,
      front_matter,
    } = JSON.parse(files[`.claude-state/decisions/${id}.json`]);
    return {
      id,
      title,
      status,
      date,
      superseded_by,
      decision,
      rationale,
      context,
      alternatives,
      consequences,
      tags,
      governs,
      text,
      more_text,
      front_matter,
    };
  });
}

async function assertRoundTrip(project) {
  await cli(project, "export-adr", "exported");
  const before = snapshot(project);
  assert.partialDeepStrictEqual((await cli(project, "import-adr", "exported")).data, { imported: 0, updated: 0 });
  assert.deepEqual(snapshot(project), before);
  await withScratch(FLAVOUR, async (fresh) => {
    await cli(fresh, "import-adr", project.path("exported"));
    assert.deepEqual(await decisionsIn(fresh), await decisionsIn(project));
  });
}

projectTest("an import links records, reports what it skips, and later changes only what changed", async (project) => {
  project.write("adr/0001-cron.md", adr("1. Cron", "Accepted"));
  project.write(
    "adr/0002-template-engine.md",
    adr("2. Queue", "Accepted\n\nSupersedes [1](0001-cron.md)", `${"Filler. ".repeat(3000)}Zebra.`),
  );
  project.write("adr/0002-twin.md", adr("2. Twin", "Accepted", "Log in at ftp://u:hunter2@host"));
  project.write("adr/sub/0003-next.md", adr("3. Next", "Proposed; supersedes ADR-0002"));
  for (const name of ["README.md", "adr-template.md", "diagram.png", "0004-empty.md"]) {
    project.write(`adr/${name}`, name.includes("empty") ? "\n" : "x");
  }

  assert.equal((await cli(project, "import-adr", "adr", "--dry-run")).data.imported, 4);
  assert.equal((await cli(project, "import-adr", "adr", "nowhere")).error.code, "FOLDER_NOT_FOUND");
  assert.equal((await project.run(NAME, ["import-adr", ""])).code, 2);
  assert.ok(!project.exists(".claude-state"));
  const { data } = await cli(project, "import-adr", "adr");
  assert.deepEqual(data.skipped.map(({ reason }) => reason), [
    "it is empty",
    "it is an index",
    "it is a template",
    "it is not Markdown, AsciiDoc or reStructuredText",
  ]);
  assert.match(warningsOf(data), /redacted[^]*2 records answer to number 2/);
  assert.equal(new Set(warningsOf(data).split("\n")).size, data.warnings.length);
  assert.deepEqual((await listed(project)).map(({ title, status }) => `${title} ${status}`), [
    "Cron superseded",
    "Queue accepted",
    "Twin accepted",
    "Next proposed",
  ]);
  const [found] = (await cli(project, "search-state", "--query", "zebra")).data.results;
  assert.deepEqual([found.source_path, found.snippet.endsWith("Zebra.")], ["adr/0002-template-engine.md", true]);

  project.write("adr/0001-cron.md", `\ufeff${project.read("adr/0001-cron.md").replaceAll("\n", "\r\n")}`);
  project.write("adr/0002-twin.md", adr("2. Renamed", "Deprecated"));
  assert.partialDeepStrictEqual((await cli(project, "import-adr", project.path("adr"))).data, {
    imported: 0,
    updated: 1,
    unchanged: 3,
  });
});

projectTest("an index is told by its content too, and a record about templates is no template", async (project) => {
  project.write("adr/0025-templates.md", adr("25. Templates", "Accepted"));
  project.write("adr/overview.md", "# Decisions\n\n- [Templates](0025-templates.md)\n- [Queues](0026-queues.md)\n");
  assert.partialDeepStrictEqual((await cli(project, "import-adr", "adr")).data, {
    imported: 1,
    skipped: [{ path: "adr/overview.md", reason: "it is an index" }],
  });
});

projectTest("templates are skipped, unread statuses are named, and importing nothing is an error", async (project) => {
  project.write("adr/OPS-ADR-000-template.md", adr("Say what was chosen", "Approved"));
  project.write("adr/0000-vorlage.adoc", "= Titel\n");
  project.write("adr/start-here.md", adr("Architecture decision template", "Approved"));
  project.write("adr/adr.adoc", ":status: {proposed | accepted}\n\n= ADR-XXX - Name of the record\n");
  const { code, error } = await cli(project, "import-adr", "adr");
  assert.deepEqual([code, error.code, error.context.skipped.length], [1, "NOTHING_IMPORTED", 4]);
  assert.ok(!project.exists(".claude-state"));

  project.write("adr/12/index.adoc", "= Buoy lights\n\n== Status\n\nParked until spring\n");
  project.write("adr/0013-flags.rst", "Flags\n=====\n\nFly two.\n");
  const warnings = warningsOf((await cli(project, "import-adr", "adr")).data);
  assert.match(warnings, /adr\/12\/index\.adoc: the status "Parked until spring" cannot be read/);
  assert.match(warnings, /No status was found in 1 record.*0013-flags\.rst/);
  assert.partialDeepStrictEqual((await cli(project, "get-task-context", "--task", "buoy lights")).data.matches, [
    { status: "unknown", status_text: "Parked until spring" },
  ]);
});

projectTest("a record governs the paths that it names, where they exist and are specific", async (project) => {
  const files =
    "package.json README.md Caddy.conf src/pay/fee.ts src/tax/a.ts src/mail/a.ts web/ui/nav.ts web/db/a.sql";
  for (const file of [...files.split(" "), "web/adr/0002-other.md"]) project.write(file, "");
  for (let n = 0; n <= 200; n++) project.write(`src/icons/${n}`, "");
  const named = "Edit `src/pay/fee.ts:12`, src/tax and Caddy.conf. See [the menu](../ui/nav.ts#L3) and db/*.sql.";
  const passing = "Not `src/`, `/`, package.json, README.md, src/icons/, src/gone.ts, ../../../home/.gitconfig, " +
    "web/adr, [2](0002-other.md), the mail, or https://example.com/src/mail/a.ts.";
  const governed = async (text) => {
    project.write("web/adr/0001-fees.md", adr("1. Fees", "Accepted", text));
    await cli(project, "import-adr", "web/adr");
    const [{ id }] = await listed(project);
    return (await cli(project, "search-state", "--id", id)).data.record.files;
  };
  assert.deepEqual(await governed(`${named} ${passing}`), [
    "src/pay/fee.ts",
    "src/tax/",
    "Caddy.conf",
    "web/ui/nav.ts",
    "web/db/*.sql",
  ]);
  assert.deepEqual(await governed("Only src/tax/."), ["src/tax/"]);
});

projectTest("a new file in an imported folder is noticed, and a moved one keeps its id", async (project) => {
  const notices = async () => warningsOf((await cli(project, "get-task-context", "--task", "x")).data);
  project.write("adr/0001-cron.md", adr("1. Cron", "Accepted"));
  project.write("adr/template.md", adr("Title", "Accepted"));
  await cli(project, "import-adr", "adr");
  const [{ id }] = await listed(project);
  assert.equal(await notices(), "");
  project.write("adr/new/0002-queue.md", adr("2. Queue", "Accepted"));
  assert.match(await notices(), /adr\/new\/0002-queue\.md.*import-adr/);

  Deno.renameSync(project.path("adr/0001-cron.md"), project.path("adr/new/0001-timer.md"));
  assert.partialDeepStrictEqual((await cli(project, "import-adr", "adr")).data, { imported: 1, updated: 1 });
  project.write("adr/0001-cron.md", adr("1. Cron again", "Accepted"));
  assert.partialDeepStrictEqual((await cli(project, "import-adr", "adr")).data, { imported: 1, unchanged: 2 });
  assert.equal((await listed(project)).find((one) => one.id === id).source_path, "adr/new/0001-timer.md");
  assert.equal(await notices(), "");
});

projectTest(
  "exported decisions read back the same, and an edited export is neither lost nor ignored",
  async (project) => {
    const server = await project.connect(NAME);
    const { id } = await server.data("record_decision", {
      title: "Template",
      decision: "First\n\n## Status\n\nRejected",
      tags: ["a, b", "no"],
      evidence: "Seen",
    });
    await server.data("record_decision", {
      title: '2024: "認証" in C#',
      decision: "Use <b>tokens</b>\n```sh\n# comment\n```",
      rationale: "Why",
      context: "Where",
      alternatives: ["One", { option: "Two", reason: "- slow\n- dear" }],
      consequences: ["Line\nand line"],
      files: "src/**/*.{ts,tsx}",
      supersedes: id,
    });
    await assertRoundTrip(project);
    const file = "exported/0001-template.md";
    assert.match(
      project.read(file),
      /^---\nstatus: superseded by ADR-0002\n[^]*## Context and Problem Statement[^]*## Considered Options[^]*## Decision Outcome/,
    );

    project.write(file, project.read(file).replace("First", "Edited"));
    assert.partialDeepStrictEqual((await cli(project, "export-adr", "exported")).data, {
      exported: 0,
      unchanged: 1,
      skipped: [{ path: file }],
    });
    await cli(project, "import-adr", "exported");
    const { record } = await server.data("search_state", { id });
    assert.deepEqual([record.decision.split("\n")[0], record.evidence_ids.length], ["Edited", 1]);
  },
);

projectTest(
  "an import keeps other front matter and similar options, and a clone's timeline has it",
  async (project) => {
    project.write(
      "adr/0001-cache.md",
      "---\nstatus: accepted\ndecision-makers: [Web team, Ops]\nnav_order: 1\ninformed:\n---\n# Cache\n\n" +
        '## Considered Options\n\n* Redis\n* Redis Cluster\n\n## Decision Outcome\n\nChosen option: "Redis", because\n',
    );
    await cli(project, "import-adr", "adr");
    const [{ id }] = await listed(project);
    const opened = async () => (await cli(project, "search-state", "--id", id)).data.record;
    const { front_matter, alternatives } = await opened();
    assert.deepEqual(front_matter, { "decision-makers": ["Web team", "Ops"], nav_order: "1" });
    assert.deepEqual(alternatives, [{ option: "Redis Cluster" }]);
    assert.equal((await cli(project, "search-state", "--query", "ops")).data.total, 1);

    Deno.removeSync(project.path(".claude-state/.local"), { recursive: true });
    assert.partialDeepStrictEqual([...await new Decisions(project.root).unloggedEvents()], [
      { type: "adr.imported", payload: { count: 1, folders: ["adr"] } },
    ]);

    await assertRoundTrip(project);
    const file = "exported/0001-cache.md";
    project.write(file, project.read(file).replace("- Ops", "- Security"));
    await cli(project, "import-adr", "exported");
    assert.deepEqual((await opened()).front_matter["decision-makers"], ["Web team", "Security"]);
  },
);

projectTest("an export that governs a path outside the project is skipped by name", async (project) => {
  await cli(project, "record-decision", "--title", "Inside", "--decision", "Stay");
  await cli(project, "record-decision", "--title", "Outside", "--decision", "Stray", "--files", "src/");
  await cli(project, "export-adr", "exported");
  const file = "exported/0002-outside.md";
  project.write(file, project.read(file).replace("- src/", "- ../src/"));
  assert.partialDeepStrictEqual((await cli(project, "import-adr", "exported", "--state-dir", "fresh")).data, {
    imported: 1,
    skipped: [{ path: file, reason: 'its decision-files entry "../src/" leads outside the project' }],
  });
});

projectTest("the public corpus imports whole, once, and survives an export", async (project) => {
  const sets = ["govuk-aws", "jabref", "james", "semantic-kernel"].map((set) => join(corpus, set));
  const { data } = await cli(project, "import-adr", ...sets);
  assert.deepEqual([data.imported, data.skipped.length], [262, 5]);
  assert.equal((await cli(project, "import-adr", ...sets)).data.unchanged, 262);
  const all = await listed(project);
  const expected = {
    "govuk-aws/0003-": ["Networking Outline", "unknown"],
    "jabref/0045-": ["Use `--input` Flag Consistently for Reading Input Files", "superseded"],
    "james/0014-": ["Add storage policies for BlobStore", "superseded"],
    "james/0039-": ["Distributed blob garbage collector", "proposed"],
    "james/0046-": ["Generalize EventBus", "accepted"],
    "semantic-kernel/0021-aiservice": ["Add AI Service Metadata", "proposed"],
    "semantic-kernel/0039-": ["Set plugin name in metadata", "accepted"],
  };
  for (const [path, titleAndStatus] of Object.entries(expected)) {
    const { title, status } = all.find(({ source_path }) => source_path.includes(path));
    assert.deepEqual([title, status], titleAndStatus);
  }
  await assertRoundTrip(project);
}, { ignore: !corpus });

Deno.test("retrieval on the public corpus meets its targets", { ignore: !corpus }, async () => {
  const { mrrAt10, recallAt5, kept, silent } = await measureRetrieval(corpus, FLAVOUR);
  assert.ok(
    mrrAt10 >= 0.87 && recallAt5 >= 0.95 && kept >= 0.9 && silent >= 0.9,
    JSON.stringify({ mrrAt10, recallAt5, kept, silent }),
  );
});

Deno.test("a symptom finds its record among the candidates, or by applies_when", { ignore: !symptoms }, async () => {
  const { paraphrasesOffered } = await measureRetrieval(symptoms, FLAVOUR);
  const { paraphrasesKept, silent } = await measureRetrieval(symptoms, FLAVOUR, appliesWhenIn(symptoms));
  assert.ok(
    paraphrasesOffered >= 0.95 && paraphrasesKept >= 0.85 && silent >= 0.9,
    JSON.stringify({ paraphrasesOffered, paraphrasesKept, silent }),
  );
});

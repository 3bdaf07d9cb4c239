import * as fc from "fast-check";
import { composeBrief } from "../../src/throughline/brief/brief.ts";
import type { ProjectOverview } from "../../src/throughline/overview/overview.ts";
import { assert } from "../support/assert.ts";

function overviewWith(blockers: string[], constraints: string[]): ProjectOverview {
  const counts = { decisions: 0, evidence: 0, reflections: 0, sessions: 0, briefs: 0, updates: 0 };
  const next = { tool: "run", arguments: { project_id: "sums" }, sentence: "Call run." };
  return {
    name: "shop",
    problems: [],
    pipeline: {
      ...{ cycle: "", stages: ["plan"], stage: "plan", status: "", wave: 1, progress: "" },
      blockers: blockers.map((text) => ({ text, stage: "plan", date: "2026-01-14" })),
      ...{ mustHaves: [], decisions: [], connections: {} },
    },
    decisions: {
      constraints,
      goals: [],
      counts,
      recent: [],
      unimported: [],
      concerns: { decisions: [], total: 0, rivals: [] },
    },
    projects: [{
      id: "sums",
      brief: "Sums",
      phase: "EXECUTE",
      running: false,
      cost_usd: 0,
      tasks: [],
      questions: [],
      next,
    }],
    completions: [],
  };
}

Deno.test("any text fits any limit, stays inside its quotes, and is either shown or counted", async () => {
  const piece = fc.constantFrom(
    '"',
    "\\",
    "\n",
    "\u2028",
    "\x1b",
    "\u009b",
    "\u202e",
    "🌊",
    "Goals:",
    "word ".repeat(30),
  );
  const texts = fc.array(fc.array(piece).map((pieces) => pieces.join("")), { maxLength: 60, size: "max" });
  const property = fc.property(texts, texts, fc.nat(5000), (blockers, constraints, maxChars) => {
    const brief = composeBrief(overviewWith(blockers, constraints), maxChars);
    assert.ok(brief === "" || brief.length < maxChars);
    assert.doesNotMatch(brief, /(?!\n)[\p{Cc}\u2028\u202e]|^Goals:/mu);
    if (maxChars < 200) return;
    const shown = brief.match(/^- "(?:[^"\\]|\\.)*" \(plan, 2026-01-14\)$/gm)?.length ?? 0;
    const counted = Number(brief.match(/^Left out: (\d+) (?:more )?blocker/m)?.[1] ?? 0);
    assert.equal(shown + counted, blockers.length);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

Deno.test("a flood of blockers crowds out neither the next call nor the constraints", () => {
  const blockers = Array.from({ length: 5000 }, (_, number) => `Blocker ${number} ${"and so on ".repeat(100)}`);
  const brief = composeBrief(overviewWith(blockers, ["Works offline", "No cookies"]), 4000);
  assert.match(brief, /Blocker 0[^]*Continue with run\(\{"project_id":"sums"\}\)[^]*Works offline[^]*No cookies/);
  assert.match(brief, /Left out: 4,99\d more blockers \(gdd-state get\)\.$/);
});

Deno.test("a run comes before a newer interview, whose open questions are given", () => {
  const overview = overviewWith([], []);
  overview.projects.unshift({
    ...overview.projects[0],
    id: "export",
    phase: "DISCOVERY",
    questions: ["Which format?"],
  });
  assert.match(composeBrief(overview, 4000), /^- sums .*\n- export .* The questions: "Which format\?"$/m);
});

import { containsAll } from "../../src/decision_state/rules/excerpts.ts";
import { sha256 } from "../../src/shared/storage/hash.ts";
import { assert } from "../support/assert.ts";
import { toolsIn, warningsOf } from "../support/decision_state.ts";
import { projectTest } from "../support/project.ts";

const AUTH = "export function checkToken(token) {\n  return verify(token);\n}\n";

projectTest("evidence is completed, merged and stripped of unknown references", async (project) => {
  project.write("src/auth.ts", AUTH);
  const reply = await toolsIn(project).data("record_evidence", {
    summary: "One gate",
    sources: [
      "./src/auth.ts",
      { path: project.path("src/auth.ts"), verification_status: "verified_by_agent" },
      "https://example.invalid/a",
    ],
    findings: ["Bare", { text: "Cited", source_refs: ["src/auth.ts", "file:nope.ts"], confidence: 0.75 }, {
      text: "Weak",
      confidence: "0.44",
    }],
    limitations: "Admin routes unread",
    confidence: 0.45,
  });
  const uri = "https://example.invalid/a";
  assert.deepEqual(reply.evidence, {
    summary: "One gate",
    sources: [
      {
        source_id: "file:src/auth.ts",
        source_type: "file",
        title: "auth.ts",
        path: "src/auth.ts",
        verification_status: "verified_by_agent",
        sha256: await sha256(AUTH),
      },
      { source_id: `url:${uri}`, source_type: "url", title: uri, uri, verification_status: "unverified" },
    ],
    findings: [
      { text: "Bare", source_refs: [], confidence: "medium" },
      { text: "Cited", source_refs: ["file:src/auth.ts"], confidence: "high" },
      { text: "Weak", source_refs: [], confidence: "low" },
    ],
    limitations: ["Admin routes unread", 'A reference to the unknown source "file:nope.ts" was dropped.'],
    confidence: "medium",
  });
});

projectTest(
  "a claim that the files do not bear out becomes unverified, and nothing outside is hashed",
  async (project) => {
    project.write("src/auth.ts", AUTH);
    project.write("../outside.txt", "private");
    Deno.symlinkSync(project.path("../outside.txt"), project.path("link.txt"));
    const claims = [{ path: "gone.ts" }, { path: "src/auth.ts:2", excerpt: "invented()" }, { path: "../outside.txt" }, {
      path: "link.txt",
    }];
    const tools = toolsIn(project);
    const reply = await tools.data("record_evidence", {
      summary: "Claims",
      sources: claims.map((claim) => ({ ...claim, verification_status: "verified_by_agent" })),
    });
    assert.deepEqual(reply.evidence.sources.map((source) => [source.verification_status, "sha256" in source]), [
      ["unverified", false],
      ["unverified", true],
      ["unverified", false],
      ["unverified", false],
    ]);
    assert.equal(warningsOf(reply), reply.evidence.limitations.join("\n"));
    assert.match(
      warningsOf(reply),
      /does not exist[^]*does not contain the excerpt[^]*outside the project[^]*outside the project/,
    );
    assert.equal((await tools.data("search_state", { id: reply.id })).record.stale, undefined);
  },
);

projectTest(
  "evidence and its decision go stale when a source does, but not for line endings or spacing",
  async (project) => {
    for (const name of ["whole.ts", "quoted.ts", "gone.ts"]) project.write(name, AUTH);
    const tools = toolsIn(project);
    const sources = ["whole.ts", { path: "quoted.ts", excerpt: "return verify(token);" }, "gone.ts"];
    const { id, evidence_id } = await tools.data("record_decision", {
      title: "Gate",
      decision: "One",
      evidence_context: { sources },
    });
    const stale = async (of) => (await tools.data("search_state", { id: of })).record.stale;

    project.write("whole.ts", `\ufeff${AUTH.replaceAll("\n", "\r\n")}`);
    project.write("quoted.ts", "// moved\nreturn\n\tverify( token );");
    assert.equal(await stale(id), undefined);

    project.write("whole.ts", `${AUTH}// more\n`);
    project.write("quoted.ts", "return true;");
    Deno.removeSync(project.path("gone.ts"));
    const expected = [{ path: "whole.ts", reason: "changed" }, { path: "quoted.ts", reason: "changed" }, {
      path: "gone.ts",
      reason: "missing",
    }];
    assert.deepEqual([await stale(id), await stale(evidence_id)], [expected, expected]);
  },
);

projectTest("an excerpt that holds a secret is verified, and stored redacted", async (project) => {
  const line = "url = postgres://app:hunter2@db/app";
  project.write("app.ini", line);
  const tools = toolsIn(project);
  const source = { path: "app.ini", excerpt: line, verification_status: "read" };
  const { id, evidence } = await tools.data("record_evidence", { summary: "Database", sources: [source] });
  assert.partialDeepStrictEqual(evidence.sources[0], {
    excerpt: line.replace("hunter2", "[REDACTED:password]"),
    verification_status: "read",
  });
  project.write("app.ini", `# new\n${line}`);
  assert.equal((await tools.data("search_state", { id })).record.stale, undefined);
});

projectTest("a fault inside a source or finding is named", async (project) => {
  const tools = toolsIn(project);
  const refusal = async (args) => (await tools.error("record_evidence", { summary: "x", ...args })).message;
  assert.match(await refusal({ sources: [{ path: "a", excerpt: "x".repeat(1001) }] }), /excerpt.*limit is 1000/);
  assert.match(await refusal({ sources: [{ file: "a" }] }), /sources\[0\].*Unrecognized key: "file"/);
  assert.match(await refusal({ findings: [{ text: "a", confidence: 7 }] }), /confidence.*1/);
});

Deno.test("an excerpt matches whole words, whatever the spacing, and a redacted secret stands for any", () => {
  const cases = [
    ["limit = 3", "limit=3;", true],
    ["limit = 3", "limit = 30", false],
    ["limit = 3", "limit = 3.5", false],
    ["limit = 3", "rate_limit = 3", false],
    ["limit = 3", "limit = 30\nlimit = 3.", true],
    ["(a|b)*[c]\\d", "x(a|b)*[c]\\d", true],
    ["café noir", `${"x ".repeat(70_000)}cafe\u0301${" ".repeat(200_000)}noir\r\n`, true],
    ["café noir", "café blanc", false],
    ["cafe\u0301", "un café", true],
    ["cafe", "cafe\u0301", false],
    ["naïve", "naïveté", false],
    ["缓存一天", "我们缓存一天的数据", true],
    ['key = "[REDACTED:DB_PASSWORD]";', 'key = "any thing";', true],
    ['key = "[REDACTED:DB_PASSWORD]";', 'key = "a\nb";', false],
  ] as const;
  for (const [excerpt, text, isThere] of cases) assert.equal(containsAll(text, [excerpt]), isThere, excerpt);
});

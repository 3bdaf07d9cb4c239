import * as fc from "fast-check";
import { assert } from "../support/assert.ts";
import { idsOf, putRecord, toolsIn } from "../support/decision_state.ts";
import { projectTest } from "../support/project.ts";

const TEXTS = {
  chinese: "我们决定使用数据库缓存会话信息",
  japanese: "ログイン時の認証はトークンで行う",
  korean: "결제는 외부 서비스를 사용한다",
  identifier: "Every route calls checkToken before the handler",
  lookalike: "We check each token and check the token again",
  snake: "The limit is MAX_RETRY_COUNT in the HTTPServer",
  path: "The rules live in src/billing/invoice.ts",
  otherPath: "The rules live in src/invoice/billing.ts",
  accent: "Le café de Zürich, an der Straße",
  long: `${"Filler words go here. ".repeat(40)}Migrations run inside PostgreSQL transactions. ${
    "More filler. ".repeat(40)
  }`,
};

projectTest("each kind of word finds its record first", async (project) => {
  for (const [id, decision] of Object.entries(TEXTS)) {
    putRecord(project, `decisions/${id}`, { title: "Note", decision });
  }
  const tools = toolsIn(project);
  const queries = {
    chinese: ["缓存", "数据库", "库"],
    japanese: ["認証", "トークン", "ﾄｰｸﾝ"],
    korean: ["결제", "서비스", "결제".normalize("NFD")],
    identifier: ["checkToken", "checktoken", "check_token", "chekToken", "hanlder"],
    snake: ["retry count", "MAX_RETRY_COUNT", "maxRetryCount", "http server"],
    path: ["src/billing/invoice.ts", "billing\\invoice"],
    otherPath: ["src/invoice/billing.ts"],
    accent: ["CAFE", "zurich", "strasse"],
    long: ["migrating", "postgres", "transactoins", "mgration", "Why do the migrations need a transaction?"],
  };
  for (const [id, asked] of Object.entries(queries)) {
    for (const query of asked) assert.equal((await tools.data("search_state", { query })).results[0]?.id, id, query);
  }
  const { results: [{ snippet }] } = await tools.data("search_state", { query: "postgres transaction" });
  assert.match(snippet, /^….*Migrations run inside PostgreSQL transactions.*…$/);
  assert.equal((await tools.data("search_state", { query: "zebra" })).total, 0);
});

projectTest(
  "another form of a word finds its record in other languages, and their stop words match no task",
  async (project) => {
    const records = {
      russian: ["Хранить тяжёлые вложения в облаке", "тяжелый", "вложений", "облако"],
      german: ["Die Häuser werden in der Datenbank gespeichert", "Haus", "Häusern"],
      french: ["Il faut chiffrer les journaux avec une clé", "journal", "chiffrées"],
      spanish: ["Guardamos las notificaciones en una cola", "notificación", "guardados"],
      greek: ["Αποθήκευση των μηνυμάτων στον δίσκο", "δίσκους"],
    };
    for (const [id, [title]] of Object.entries(records)) putRecord(project, `decisions/${id}`, { title });
    const tools = toolsIn(project);
    for (const [id, [, ...queries]] of Object.entries(records)) {
      for (const query of queries) {
        assert.deepEqual(
          idsOf((await tools.data("search_state", { query })).results),
          [id],
          query,
        );
      }
    }
    for (const task of ["Die Farben werden in der Ansicht geändert", "Nous dessinons les cartes avec une plume"]) {
      assert.deepEqual((await tools.data("get_task_context", { task })).matches, [], task);
    }
  },
);

projectTest("a decision ranks above its own evidence, and its session is no match for the word", async (project) => {
  const tools = toolsIn(project);
  const { id, evidence_id } = await tools.data("record_decision", {
    title: "Session storage",
    decision: "Redis",
    evidence: "Fast",
  });
  const { results } = await tools.data("search_state", { query: "session" });
  assert.deepEqual([idsOf(results), results[0].snippet], [[id, evidence_id], "Session storage: Redis"]);
});

projectTest("no query is a syntax error", async (project) => {
  for (const [id, decision] of Object.entries(TEXTS)) putRecord(project, `decisions/${id}`, { decision });
  const tools = toolsIn(project);
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 6 }),
    fc.constantFrom('"', "(", "*", "\\", " AND ", "_", "\ud800", "token", "constructor", "认证"),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 6 }), async (pieces) => {
      await tools.data("search_state", { query: pieces.join("") });
      await tools.data("get_task_context", { task: `x${pieces.join("")}` });
    }),
    { seed: 3, numRuns: 100 },
  );
});

projectTest("a listing is newest first, then by id, undated last, on every page", async (project) => {
  const dates = {
    e: undefined,
    d: "2026-01-01",
    c: "2026-01-01",
    f: "soon",
    b: "2025-12-31T23:00:00-05:00",
    a: "2025-01-01",
  };
  for (const [id, date] of Object.entries(dates)) putRecord(project, `decisions/${id}`, { title: "Same", date });
  const tools = toolsIn(project);
  for (const query of [undefined, "same"]) {
    const pages = await Promise.all(
      [0, 2, 4, 6].map((offset) => tools.data("search_state", { query, limit: 2, offset })),
    );
    assert.deepEqual(pages.flatMap(({ results }) => idsOf(results)), ["b", "c", "d", "a", "e", "f"]);
    assert.deepEqual(pages.map(({ total }) => total), [6, 6, 6, 6]);
  }
});

projectTest("types, tags and status narrow a search, and a result shows the latest outcome", async (project) => {
  putRecord(project, "decisions/old", { title: "Cache", tags: ["Web", "speed"] });
  putRecord(project, "decisions/new", { title: "Cache", tags: "web", supersedes: "old" });
  putRecord(project, "reflections/first", {
    summary: "Cache",
    decision_id: "new",
    outcome: "failure",
    date: "2026-01-01",
  });
  putRecord(project, "reflections/later", {
    summary: "Cache",
    decision_id: "new",
    outcome: "success",
    date: "2026-01-02",
  });
  putRecord(project, "sessions/session", { branch: "cache-work" });
  const tools = toolsIn(project);
  const found = async (args) => (await tools.data("search_state", { query: "cache", ...args })).results;
  assert.deepEqual(idsOf(await found({ tags: ["web", "SPEED"] })), ["old"]);
  assert.deepEqual(idsOf(await found({ types: "session" })), ["session"]);
  assert.partialDeepStrictEqual(await found({ status: "superseded" }), [{ id: "old", superseded_by: ["new"] }]);
  assert.partialDeepStrictEqual(await found({ status: "Accepted" }), [{ id: "new", outcome: "success" }]);
});

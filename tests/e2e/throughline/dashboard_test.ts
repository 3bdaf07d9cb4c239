import { withDashboard } from "../../support/running.ts";
import { assert } from "../../support/assert.ts";
import { STATE, stateAt } from "../../support/gdd_state.ts";
import { projectTest } from "../../support/project.ts";

const SECRET = `ghp_${"a".repeat(36)}`;
const BLOCKED = stateAt("plan", { blockers: `[plan] [2026-01-14]: Logo missing, ask with ${SECRET}` });

/** By hand, since `fetch` will not send another `Host`. */
async function send(url: URL, requestLine: string, host: string = url.host) {
  const connection = await Deno.connect({ hostname: url.hostname, port: Number(url.port) });
  await connection.write(
    new TextEncoder().encode(`${requestLine} HTTP/1.1\r\nHost: ${host}\r\nConnection: close\r\n\r\n`),
  );
  const text = await new Response(connection.readable).text();
  return { status: Number(text.split(" ")[1]), text };
}

projectTest("the dashboard answers only reads that carry its token and its own Host", async (project) => {
  project.write(STATE, BLOCKED);
  await withDashboard(project, async (address, run) => {
    assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{48}$/);
    const url = new URL(address);
    const cases: [number, string, string?][] = [
      [200, `GET /${url.search}`],
      [200, `GET /api/overview${url.search}`, `localhost:${url.port}`],
      [403, "GET /"],
      [403, "GET /api/overview"],
      [403, "GET /?token="],
      [403, `GET /${url.search}0`],
      [403, `GET /${url.search}`, `example.invalid:${url.port}`],
      [403, `GET /api/overview${url.search}`, `127.0.0.1.example.invalid:${url.port}`],
      [405, `DELETE /${url.search}`],
      [404, `GET /api/constructor${url.search}`],
      [404, `GET /.design/STATE.md${url.search}`],
    ];
    for (const [expected, requestLine, host] of cases) {
      const { status, text } = await send(url, requestLine, host);
      assert.deepEqual([status, text.includes("Logo missing")], [expected, expected === 200], `${requestLine} ${host}`);
      assert.ok(!text.includes(SECRET));
      assert.match(text, /^content-security-policy: default-src 'none'(?!.*unsafe-)/m);
    }

    const second = await project.run("throughline", ["dashboard", "--port", url.port]);
    assert.equal(second.code, 1);
    assert.match(second.stderr, /it is in use\. Choose another/);
    await withDashboard(project, (other) => Promise.resolve(assert.notEqual(new URL(other).search, url.search)));
    assert.equal(await run.stop(), 0);
  });
});

projectTest("a report and the brief leave out secrets, and a report replaces only a report", async (project) => {
  project.write(STATE, BLOCKED);
  const [made, ...refused] = await Promise.all(
    [["review.html"], [STATE], []].map((args) => project.run("throughline", ["report", ...args])),
  );
  assert.equal(made.stdout, `Wrote ${project.path("review.html")}\n`);
  assert.match(project.read("review.html"), /Logo missing, ask with \[REDACTED:github_pat\]/);
  assert.ok(!project.read("review.html").includes(SECRET));
  assert.deepEqual(refused.map(({ code }) => code), [2, 2]);
  assert.equal(project.read(STATE), BLOCKED);
  assert.match((await project.run("throughline", ["brief"])).stdout, /ask with \[REDACTED:github_pat\]/);

  const mine = "<!doctype html>\n<title>Throughline</title>\n<h1>My page</h1>\n";
  for (const file of ["index.html", "forced.html"]) project.write(file, mine);
  project.write("empty.html", "");
  const [kept, ...written] = await Promise.all(
    [["index.html"], ["forced.html", "--force"], ["empty.html"], ["review.html"]]
      .map((args) => project.run("throughline", ["report", ...args])),
  );
  assert.deepEqual([kept.code, project.read("index.html")], [1, mine]);
  assert.match(kept.stderr, /index\.html exists and is not a Throughline report.*--force/);
  assert.deepEqual(written.map(({ code }) => code), [0, 0, 0]);
  for (const file of ["forced.html", "empty.html"]) assert.match(project.read(file), /Logo missing/);
});

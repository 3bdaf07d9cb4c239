import { sha256 } from "../../shared/storage/hash.ts";
import { messageOf, ownValue } from "../../shared/values.ts";
import type { Answerer, Question } from "./answers.ts";
import { pageJson, renderDocument } from "./document.ts";

export interface Access {
  port: number;
  token: string;
}

const MAX_LIMIT = 10_000;

/** The token travels in each URL and in no cookie, which a browser would also send to every other local port. */
export async function handleRequest(request: Request, access: Access, answerer: Answerer): Promise<Response> {
  // A site whose name is pointed at 127.0.0.1 counts as its own origin, so only its `Host` gives it away.
  if (!ownHosts(access.port).includes(request.headers.get("host")?.toLowerCase() ?? "")) {
    return respond(403, "This dashboard answers only at the address that it printed.");
  }
  const { pathname, searchParams } = new URL(request.url);
  // Comparing hashes keeps the time taken from telling how much of a guess was right.
  if (await sha256(searchParams.get("token") ?? "") !== await sha256(access.token)) {
    return respond(
      403,
      "The token is missing or out of date. Open the whole address that throughline dashboard printed.",
    );
  }
  if (request.method !== "GET" && request.method !== "HEAD") {
    return respond(405, "The dashboard is read-only.", { allow: "GET, HEAD" });
  }
  try {
    if (pathname === "/") {
      const { html, policy } = await renderDocument({ overview: await answerer.overview({}) });
      return respond(200, html, { "content-type": "text/html; charset=utf-8" }, policy);
    }
    const answer = ownValue<Answerer[keyof Answerer]>(answerer, pathname.match(/^\/api\/(\w+)$/)?.[1] ?? "");
    if (!answer) return respond(404, "There is no such page.");
    return respond(200, pageJson(await answer(questionIn(searchParams))), { "content-type": "application/json" });
  } catch (error) {
    return respond(500, messageOf(error));
  }
}

function ownHosts(port: number): string[] {
  return ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
}

function questionIn(parameters: URLSearchParams): Question {
  const [id, query, status, source] = ["id", "query", "status", "source"]
    .map((name) => parameters.get(name) ?? undefined);
  const limit = Math.floor(Number(parameters.get("limit")));
  return { id, query, status, source, limit: limit > 0 ? Math.min(limit, MAX_LIMIT) : undefined };
}

function respond(
  status: number,
  body: string,
  headers: Record<string, string> = {},
  policy: string = "default-src 'none'",
): Response {
  return new Response(body, {
    status,
    headers: {
      "content-type": "text/plain; charset=utf-8",
      "content-security-policy": `${policy}; frame-ancestors 'none'`,
      "cache-control": "no-store",
      "cross-origin-resource-policy": "same-origin",
      "referrer-policy": "no-referrer",
      "x-content-type-options": "nosniff",
      ...headers,
    },
  });
}

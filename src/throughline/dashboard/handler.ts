import { sha256 } from "../../shared/storage/hash.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { messageOf, ownValue } from "../../shared/values.ts";
import type { Api, Query } from "./api_types.ts";
import { pageJson, renderDocument } from "./document.ts";

export interface Access {
  port: number;
  token: string;
}

const MAX_LIMIT = 10_000;

/** The token travels in each URL and in no cookie, which a browser would also send to every other local port. */
export async function handleRequest(request: Request, access: Access, api: Api): Promise<Response> {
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
      const { html, policy } = await renderDocument({ overview: await api.overview({}) });
      return respond(200, html, { "content-type": "text/html; charset=utf-8" }, policy);
    }
    const endpoint = ownValue<Api[keyof Api]>(api, pathname.match(/^\/api\/(\w+)$/)?.[1] ?? "");
    if (!endpoint) return respond(404, "There is no such page.");
    return respond(200, pageJson(await endpoint(queryIn(searchParams))), { "content-type": "application/json" });
  } catch (error) {
    return respond(500, redactText(messageOf(error)));
  }
}

function ownHosts(port: number): string[] {
  return ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
}

function queryIn(parameters: URLSearchParams): Query {
  const limit = Math.floor(Number(parameters.get("limit")));
  return { ...Object.fromEntries(parameters), limit: limit > 0 ? Math.min(limit, MAX_LIMIT) : undefined };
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

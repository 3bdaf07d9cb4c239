// The one HTML document of both the dashboard and the report. Stored text enters it only as JSON.
import { printable } from "../../shared/cli/output.ts";
import { redact } from "../../shared/storage/redact.ts";
import { withLineFeeds } from "../../shared/storage/text_file.ts";
import type { PageData } from "./api_types.ts";

export interface PageDocument {
  html: string;
  /** The content security policy, which the document also carries itself. */
  policy: string;
}

const ICON = encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="#4f5bd5"><path d="M1 10.5h22v3H1z"/>' +
    '<circle cx="12" cy="12" r="6"/></svg>',
);

/** Every release's document has all of these. */
const SIGNATURE = ["<title>Throughline</title>", '<script type="application/json" id="data">{"overview":'];

/** Whether `html` is a document that this or an earlier release rendered. */
export function isOwnDocument(html: string): boolean {
  return SIGNATURE.every((part) => html.includes(part));
}

/** All that the page is given: JSON with no secret, no hidden control character and nothing that ends a script. */
export function pageJson(value: unknown): string {
  return JSON.stringify(redact(value), (_key, item) => typeof item === "string" ? printable(withLineFeeds(item)) : item)
    .replaceAll("<", "\\u003c");
}

export async function renderDocument(data: PageData): Promise<PageDocument> {
  // The build makes these two from `page/`. A checkout without them still passes the type check.
  const script = (await import("../../../dist/page/script.js", { with: { type: "text" } })).default;
  const style = (await import("../../../dist/page/style.css", { with: { type: "text" } })).default;
  const policy = [
    "default-src 'none'",
    `script-src ${await hashSource(script)}`,
    `style-src ${await hashSource(style)}`,
    "img-src data:",
    ...data.snapshot ? [] : ["connect-src 'self'"],
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>Throughline</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript. Save it, and open it in a browser.</noscript>
<div id="app"></div>
<script type="application/json" id="data">${pageJson(data)}</script>
<script type="module">${script}</script>
</body>
</html>
`;
  return { html, policy };
}

async function hashSource(text: string): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return `'sha256-${btoa(String.fromCharCode(...digest))}'`;
}

// What the stand-ins for model APIs share: a loopback server that records each request and streams a scripted turn.
// deno-lint-ignore-file no-explicit-any

export interface ScriptedRequest<Result> {
  body: any;
  /** The whole request as JSON text, for checking what reached the model. */
  raw: string;
  /** The tool results so far in this conversation, oldest first. */
  results: Result[];
}

export interface ScriptedApi<Result> {
  url: string;
  requests: ScriptedRequest<Result>[];
  close(): Promise<void>;
}

export interface Refusal {
  status: number;
  type: string;
  message: string;
}

/** How one API spells its requests and replies. */
interface Dialect<Turn, Result> {
  serves(http: Request): boolean;
  toolResults(body: any): Result[];
  errorBody(error: Omit<Refusal, "status">): unknown;
  events(turn: Turn, number: number, body: any): { type?: string; [field: string]: unknown }[];
}

/** Plays `turns` in order, one for each tool result in the conversation, then says "Done." */
export function inOrder<Turn>(...turns: Turn[]) {
  return (request: ScriptedRequest<unknown>) => turns[request.results.length] ?? { text: "Done." };
}

export function startScriptedApi<Turn extends object, Result>(
  dialect: Dialect<Turn, Result>,
  script: (request: ScriptedRequest<Result>) => Turn | Refusal | Promise<Turn | Refusal>,
): ScriptedApi<Result> {
  const requests: ScriptedRequest<Result>[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (http) => {
    if (!dialect.serves(http)) return new Response("Not found", { status: 404 });
    const raw = await http.text();
    const body = JSON.parse(raw);
    const request = { body, raw, results: dialect.toolResults(body) };
    const number = requests.push(request);
    const turn = await script(request);
    if ("status" in turn) {
      const { status, ...error } = turn;
      return Response.json(dialect.errorBody(error), { status });
    }
    const stream = dialect.events(turn, number, body)
      .map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`).join("");
    return new Response(stream, { headers: { "content-type": "text/event-stream" } });
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, requests, close: () => server.shutdown() };
}

import { wholeNumberOption } from "../../shared/cli/option_values.ts";
import { print, printNotice } from "../../shared/cli/output.ts";
import { type Invocation, UsageError } from "../../shared/cli/program.ts";
import { ToolError } from "../../shared/errors.ts";
import { messageOf } from "../../shared/values.ts";
import { projectRoot } from "../project.ts";
import { Stores } from "../overview/stores.ts";
import { createApi } from "./api.ts";
import { type Access, handleRequest } from "./handler.ts";

const HOST = "127.0.0.1";
const HIGHEST_PORT = 65_535;

export async function dashboardCommand(invocation: Invocation): Promise<number> {
  const root = projectRoot(invocation);
  const port = wholeNumberOption(invocation, "port") ?? 0;
  if (port > HIGHEST_PORT) throw new UsageError(`--port cannot be ${port}. The highest is ${HIGHEST_PORT}.`);
  const api = createApi(new Stores(root, { watch: true }));
  // A large store is loaded before the address is given out, so that the page never waits for that.
  await api.overview({});

  const bytes = crypto.getRandomValues(new Uint8Array(24));
  const access: Access = { port, token: Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("") };
  function onListen({ port }: { port: number }): void {
    access.port = port;
    const url = `http://${HOST}:${port}/?token=${access.token}`;
    print(invocation.has("json") ? JSON.stringify({ url, port, project: root }) : url);
    printNotice(`The dashboard of ${root} is at that address until you press Ctrl+C.`);
  }
  try {
    await Deno.serve({ hostname: HOST, port, onListen }, (request) => handleRequest(request, access, api))
      .finished;
  } catch (error) {
    const reason = error instanceof Deno.errors.AddrInUse ? "it is in use" : messageOf(error);
    const message = `Cannot listen on port ${port}: ${reason}. Choose another, or leave out --port to get a free one.`;
    throw new ToolError("operation_failed", "PORT_UNAVAILABLE", message, { port });
  }
  return 0;
}

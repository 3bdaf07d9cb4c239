import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { commandLine } from "./build.ts";
import { FLAVOUR } from "./project.ts";

/** The official client, as an editor that starts the server in `cwd` and has the folders of `roots` open. */
export async function withEditor(project, name, cwd, roots, work) {
  const [command, ...args] = commandLine(name, FLAVOUR);
  const client = new Client({ name: "editor", version: "1" }, { capabilities: { roots: { listChanged: true } } });
  const editor = {
    asked: 0,
    client,
    call: async (name, input = {}) => (await client.callTool({ name, arguments: input })).structuredContent,
  };
  client.setRequestHandler(ListRootsRequestSchema, () => {
    editor.asked++;
    return { roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) };
  });
  await client.connect(new StdioClientTransport({ command, args, cwd, env: project.env }));
  try {
    await work(editor);
  } finally {
    await client.close();
  }
}

// The reference memory server, which is the peer for start-up, memory, write and search figures.
import { join } from "node:path";
import { McpClient } from "../../tests/support/mcp_client.ts";
import { node22, npmPackage } from "../../tests/support/outside_tools.ts";
import type { Scratch } from "../../tests/support/scratch.ts";

export const MEMORY_SERVER = "server-memory 2026.8.31";

/** Stores one entity for each text, and gives a function that starts the peer on them, without the handshake. */
export async function memoryServer(scratch: Scratch, texts: readonly string[] = []): Promise<() => McpClient> {
  const node = await node22();
  const entry = join(await npmPackage("@modelcontextprotocol/server-memory", "2026.8.31"), "dist", "index.js");
  const file = join(scratch.outer, `memory-${crypto.randomUUID()}.jsonl`);
  const entities = texts.map((text, at) => ({
    type: "entity",
    name: `e${at}`,
    entityType: "note",
    observations: [text],
  }));
  await Deno.writeTextFile(file, entities.map((entity) => JSON.stringify(entity)).join("\n"));
  return () => new McpClient([node, entry], { cwd: scratch.root, env: { ...scratch.env, MEMORY_FILE_PATH: file } });
}

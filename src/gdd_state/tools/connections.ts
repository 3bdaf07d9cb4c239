import * as z from "zod";
import { defineTool, DESTRUCTIVE } from "../../shared/tools/define_tool.ts";
import { asObject, ownValue, quote } from "../../shared/values.ts";
import { readConnections, setValue } from "../document/key_values.ts";
import { connectionsSchema } from "../state.ts";
import { CONNECTION_STATUSES, connectionStatus } from "../vocabulary.ts";
import { type Context, mutateWith } from "./context.ts";
import { name } from "./fields.ts";

const outcome = z.string().describe(CONNECTION_STATUSES.join(", ")).transform((text, check) => {
  const [, word, remark] = text.trim().match(/^(\w+)\s*(\(.*\)|\[.*\])?$/s) ?? [];
  const status = connectionStatus(word);
  if (status) return { status, remark };
  check.issues.push({ code: "custom", input: text, message: `expected one of ${CONNECTION_STATUSES.join(", ")}` });
  return z.NEVER;
});

// An item that is no object is reported as having no name.
const probeResult = z.preprocess(asObject, z.object({ name, status: outcome }));

export const probeConnections = defineTool({
  name: "probe_connections",
  description: "Record which outside tools are available. Connections not named stay as they are.",
  annotations: DESTRUCTIVE,
  input: z.object({ probe_results: z.array(probeResult).min(1, "expected at least one {name, status}") }),
  output: z.object({ updated: z.array(z.string()), connections: connectionsSchema }),
  codes: {
    "probe_results": "VALIDATION_MISSING_FIELD",
    "probe_results.name": "VALIDATION_PROBE_RESULT_NAME",
    "probe_results.status": "VALIDATION_PROBE_RESULT_STATUS",
  },
  run: ({ probe_results }, context: Context, call) => {
    const remarked = probe_results.filter(({ status }) => status.remark).map(({ name }) => name);
    if (remarked.length > 0) {
      call.warn(`Only the status word is stored, so the remark on ${quote(remarked)} was dropped`);
    }
    return mutateWith(context, "probe_connections", (document) => {
      const known = readConnections(document);
      const changes = new Map<string, { before: string | null; after: string }>();
      for (const { name, status: { status } } of probe_results) {
        changes.set(name, { before: changes.get(name)?.after ?? ownValue(known, name) ?? null, after: status });
      }
      for (const [name, { after }] of changes) document = setValue(document, "connections", name, after);
      const data = { updated: probe_results.map(({ name }) => name), connections: readConnections(document) };
      return { document, data, diff: { diff: Object.fromEntries(changes) } };
    });
  },
});

import type { Toolset } from "../../src/shared/tools/toolset.ts";
import { assert } from "./assert.ts";

/** A server's tools in this process, with the same `call`, `data` and `error` as a client has. */
export function clientOf(tools: Toolset) {
  const caller = { via: "mcp" as const, signal: new AbortController().signal, progress() {}, stepAside() {} };
  const call = async (name: string, args: unknown = {}) =>
    JSON.parse(JSON.stringify(await tools.call(name, args, caller)));
  return {
    call,
    async data(name: string, args: unknown = {}) {
      const { data, error } = await call(name, args);
      assert.ok(data, JSON.stringify(error));
      return data;
    },
    async error(name: string, args: unknown = {}) {
      const { data, error } = await call(name, args);
      assert.ok(error, `${name} should have failed: ${JSON.stringify(data)}`);
      return error;
    },
  };
}

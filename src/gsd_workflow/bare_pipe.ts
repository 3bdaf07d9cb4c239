// Web streams take longer over a short message than the pipe does. This reaches past them, by internals that both
// pinned runtimes have. On one without them there is no bare pipe, and callers use the stream.

/** The operations beneath a child's stream. Do not use them together with the stream's own reads or writes. */
export interface BarePipe {
  /** Resolves to the count, which is 0 at the end. */
  read(into: Uint8Array): Promise<number>;
  /** Must not be called again before it has settled. */
  writeAll(bytes: Uint8Array): Promise<void>;
}

export function barePipe(stream: ReadableStream<Uint8Array> | WritableStream<Uint8Array>): BarePipe | undefined {
  const rid: number | undefined = Object.getOwnPropertySymbols(stream)
    .filter(({ description }) => description?.startsWith("[[resourceBacking"))
    .map((symbol) => Reflect.get(stream, symbol)?.rid).find(Boolean);
  const core = Reflect.get(Deno, Reflect.get(Deno, "internal"))?.core;
  if (rid === undefined || !core?.read || !core.writeAll) return undefined;
  return { read: (into) => core.read(rid, into), writeAll: (bytes) => core.writeAll(rid, bytes) };
}

// Threads share no files, so each opens the relay's end of a pipe to the server again. Only Linux names pipes this way.

export interface PipeEnd {
  descriptor: number;
  /** Such as `pipe:[123]`. */
  name: string;
  isForWriting: boolean;
}

export interface ServerPipes {
  stdin: PipeEnd;
  /** Its stdout and stderr, in no known order: other threads open and close files while the pipes are made. */
  outputs: PipeEnd[];
}

/** Each is tried in turn, because Deno 2.x lets us look at our pipes in `/dev/fd` but not list it. */
const DESCRIPTORS: number[] = Array.from({ length: 61 }, (_, at) => at + 3);

const OWNER_MAY_WRITE = 0o200;

/** Runs `start`, which must start one child with three pipes, and finds our ends of them if it can. */
export function findingPipes<Started>(start: () => Started): [Started, ServerPipes | undefined] {
  const before = new Set(ownPipes().map(({ name }) => name));
  const started = start();
  const made = ownPipes().filter(({ name }) => !before.has(name));
  const stdin = made.find(({ isForWriting }) => isForWriting);
  const outputs = made.filter(({ isForWriting }) => !isForWriting);
  return [started, stdin && outputs.length === 2 && made.length === 3 ? { stdin, outputs } : undefined];
}

/** Closes a stream that no read is waiting on, and so learns which of the pipes it was. It stays open if it is locked. */
export function closeAndIdentify(stream: ReadableStream<Uint8Array>, candidates: PipeEnd[]): PipeEnd | undefined {
  const isOpen = ({ descriptor, name }: PipeEnd): boolean => pipeAt(descriptor)?.name === name;
  const open = candidates.filter(isOpen);
  stream.cancel().catch(() => {});
  return open.find((pipe) => !isOpen(pipe));
}

/** @throws if the relay has closed its end meanwhile. */
export function reopen({ descriptor, name }: PipeEnd, options: Deno.OpenOptions): Deno.FsFile {
  const file = Deno.openSync(`/dev/fd/${descriptor}`, options);
  if (name === `pipe:[${file.statSync().ino}]`) return file;
  file.close();
  throw new Error(`Descriptor ${descriptor} is no longer ${name}.`);
}

function ownPipes(): PipeEnd[] {
  return DESCRIPTORS.flatMap((descriptor) => pipeAt(descriptor) ?? []);
}

function pipeAt(descriptor: number): PipeEnd | undefined {
  const link = `/dev/fd/${descriptor}`;
  try {
    const name = Deno.readLinkSync(link);
    if (!name.startsWith("pipe:")) return undefined;
    return { descriptor, name, isForWriting: ((Deno.lstatSync(link).mode ?? 0) & OWNER_MAY_WRITE) !== 0 };
  } catch {
    return undefined;
  }
}

// Threads share no files, so each opens the relay's end of a pipe to the server again. Only Linux names pipes this way.

export interface PipeEnd {
  descriptor: number;
  /** Such as `pipe:[123]`. */
  name: string;
}

export interface ServerPipes {
  stdin: PipeEnd;
  stdout: PipeEnd;
}

/** Each is tried in turn, because Deno 2.x lets us look at our pipes in `/dev/fd` but not list it. */
const DESCRIPTORS: number[] = Array.from({ length: 61 }, (_, at) => at + 3);

/** Runs `start`, which must start one child with three pipes, and finds our ends of them if it can. */
export function findingPipes<Started>(start: () => Started): [Started, ServerPipes | undefined] {
  const before = new Set(ownPipes().map(({ name }) => name));
  const started = start();
  // They are made in this order.
  const [stdin, stdout, ...rest] = ownPipes().filter(({ name }) => !before.has(name));
  return [started, stdin && stdout && rest.length === 1 ? { stdin, stdout } : undefined];
}

/** @throws if the relay has closed its end meanwhile. */
export function reopen({ descriptor, name }: PipeEnd, options: Deno.OpenOptions): Deno.FsFile {
  const file = Deno.openSync(`/dev/fd/${descriptor}`, options);
  if (name === `pipe:[${file.statSync().ino}]`) return file;
  file.close();
  throw new Error(`Descriptor ${descriptor} is no longer ${name}.`);
}

function ownPipes(): PipeEnd[] {
  return DESCRIPTORS.flatMap((descriptor) => {
    try {
      const name = Deno.readLinkSync(`/dev/fd/${descriptor}`);
      return name.startsWith("pipe:") ? [{ descriptor, name }] : [];
    } catch {
      return [];
    }
  });
}

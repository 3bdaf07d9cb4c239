/** A shell command that leaves a descriptor non-blocking, for a script whose `$0` is Deno. */
export function makeNonBlocking(fd: number) {
  // Opening it as a socket sets the flag, and a kill leaves it set.
  const code = `new (await import("node:net")).Socket({ fd: 3, readable: false }); Deno.kill(Deno.pid, "SIGKILL")`;
  return `"$0" eval --no-config '${code}' 3>&${fd}`;
}

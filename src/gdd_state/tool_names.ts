/** The default prefix of listed names, and always the one in events. */
export const TOOL_PREFIX = "gdd_state__";

/** A call may use any prefix that the pipeline's skills have ever used, or none, whatever is listed. */
export function plainName(name: string, listedPrefix: string): string {
  const prefix = [TOOL_PREFIX, "hone_state__", listedPrefix].find((known) => known && name.startsWith(known));
  return name.slice(prefix?.length);
}

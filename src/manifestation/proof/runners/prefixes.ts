// Monorepo tools, such as turbo and pnpm, put the package's name before each line that its tests print.

const PREFIX = new RegExp(
  "^(" + [
    String.raw`[\w@/.-]+(?::[\w-]+)+:(?= |$)`, // turbo: `web:test:`
    String.raw`[\w@/.-]+ [\w:-]+:(?= |$)`, // pnpm and bun: `packages/web test:`
    String.raw`\[(?!INFO|ERROR|WARN)[\w@/.:-]+\]:?(?= |$)`, // concurrently and yarn: `[web]`
    String.raw`[\w@/.-]+ +\|(?= |$)`, // docker compose: `web-1  |`
    String.raw`[\w@/.-]+:(?= |$)`, // lerna: `web:`
  ].join("|") + ") ?",
);

export interface Stream {
  /** The prefix without its punctuation, or "" for the lines that have none. */
  label: string;
  text: string;
}

/**
 * Splits interleaved output by prefix. Ordinary lines start with `word:` too, so a prefix counts only where the tool
 * announced it, or where the lines behind it are a runner's.
 */
export function splitStreams(output: string, isRunner: (text: string) => boolean): Stream[] {
  const lines = output.split("\n");
  const prefixOf = (line: string): string => line.match(PREFIX)?.[1] ?? "";
  const announced = new Set(output.match(/^\S+ [\w:-]+(?=\$ )|^\S+(?=: cache (miss|bypass|hit))/gm));
  const streams = new Map<string, Stream>();
  for (const [prefix, group = []] of Map.groupBy(lines, prefixOf)) {
    if (!prefix || group.length < 2) continue;
    const text = `${group.map((line) => line.replace(PREFIX, "")).join("\n")}\n`;
    const label = prefix.replace(/^\[|\]?:?$| +\|$/g, "");
    if (announced.has(label) || isRunner(text)) streams.set(prefix, { label, text });
  }
  const plain = lines.filter((line) => !streams.has(prefixOf(line))).join("\n");
  return [{ label: "", text: plain }, ...streams.values()];
}

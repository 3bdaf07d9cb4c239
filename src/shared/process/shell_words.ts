export function shellQuoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** Words as a line that a POSIX shell reads back as exactly those words. */
export function shellLine(words: readonly string[]): string {
  return words.map((word) => /^[\w@%+:,./-]+$/.test(word) ? word : shellQuoted(word)).join(" ");
}

/** The words of a line that `shellLine` could have written, or `undefined` for any other line. */
export function shellWords(line: string): string[] | undefined {
  const words = (line.match(/(?:'[^']*'|\\'|[^\s'])+/g) ?? [])
    .map((word) => word.replace(/'([^']*)'|\\(')/g, "$1$2"));
  return shellLine(words) === line ? words : undefined;
}

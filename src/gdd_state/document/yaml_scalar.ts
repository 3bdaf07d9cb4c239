// One-line YAML strings, without a YAML package, since scripts import the library with none installed.

const MISREAD_IF_BARE = [
  /^$|^[-?:,[\]{}#&*!|>'"%@`]|^\.\.\.|:(\s|$)|\s#|\t/,
  // Not strings in YAML 1.1 or 1.2. Times stay bare, as the pipeline writes them.
  /^(~|=|<<|null|true|false|yes|no|on|off|y|n|\+?\.(inf|nan))$/i,
  /^\+?(0[xob][\da-f_]+|[\d.][\d_.:]*(e[-+]?\d+)?|e[-+]?\d+)$/i,
];

/** Uses quotes that need no escapes where it can, because the pipeline's own reader only strips them. */
export function yamlScalar(text: string): string {
  if (!MISREAD_IF_BARE.some((pattern) => pattern.test(text))) return text;
  return /["\\]/.test(text) ? `'${text.replaceAll("'", "''")}'` : `"${text}"`;
}

/** Backslashes are not decoded: the pipeline and earlier releases write them unescaped. */
export function unquoted(text: string): string {
  const [, mark, inside = text] = text.match(/^(["'])(.*)\1$/s) ?? [];
  return mark === "'" ? inside.replaceAll("''", "'") : inside;
}

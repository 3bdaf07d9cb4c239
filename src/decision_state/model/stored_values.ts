// Files come from other tools and people too, so a stored value is read as what it most likely means.

export function textOf(value: unknown): string | undefined {
  return (typeof value === "string" || typeof value === "number") && String(value).trim() || undefined;
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

export function textsOf(value: unknown): string[] {
  return listOf(value).flatMap((item) => textOf(item) ?? []);
}

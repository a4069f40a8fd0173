export function repeatedIds(what: string, items: readonly { id: string }[]): string[] {
  const seen = new Set<string>();
  const repeated = new Set<string>();
  for (const { id } of items) (seen.has(id) ? repeated : seen).add(id);
  return [...repeated].map((id) => `More than one ${what} has the id "${id}".`);
}

export function unknownIds(ids: readonly string[], items: readonly { id: string }[]): string[] {
  const known = new Set(items.map(({ id }) => id));
  return ids.filter((id) => !known.has(id));
}

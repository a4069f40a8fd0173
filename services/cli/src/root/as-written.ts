import { snakeCase } from '@bloom/contracts';
import { withoutCredentials } from '@bloom/settings';

/** A value under the keys that a config file uses, with no credential in it. */
export function asWritten(value: unknown): unknown {
  if (typeof value === 'string') return withoutCredentials(value);
  if (Array.isArray(value)) return value.map(asWritten);
  if (typeof value !== 'object' || value === null) return value ?? null;
  // A collaborator or a specialist.
  if ('role' in value) return Object.values(value).join(':');
  const { kind, argv, name: _inTheKey, ...rest } = value as Record<string, unknown>;
  return Object.fromEntries(
    Object.entries({ [String(kind)]: argv, ...rest })
      .filter(([, inner]) => inner !== undefined)
      .map(([key, inner]) => [snakeCase(key), asWritten(inner)]),
  );
}

export function flatten(key: string, value: unknown): [key: string, text: string][] {
  if (value === null) return [[key, '(unset)']];
  if (Array.isArray(value)) return value.length === 0 ? [] : [[key, `[${value.join(', ')}]`]];
  if (typeof value !== 'object') {
    return [[key, typeof value === 'string' ? value : JSON.stringify(value)]];
  }
  return Object.entries(value).flatMap(([inner, item]) => flatten(`${key}.${inner}`, item));
}

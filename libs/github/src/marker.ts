import { createHash } from 'node:crypto';
import { setupFailure } from './failures.ts';
import { same } from './replies.ts';
import type { Made } from './types.ts';

// A marker is a hidden line after Bloom's text. It holds the draft's key, and digests of what Bloom
// last wrote, so that a person's edit shows with no record kept anywhere else.
// It is stored on GitHub: later releases have to read this format.
const MARKER = /^<!-- bloom:(\S+) (\w{8})\.(\w{8})\.(\w{8}) -->$/m;
const LONGEST_KEY = 600;

export interface Fields {
  title?: string;
  body: string;
  milestone?: number;
}
const FIELDS = ['title', 'body', 'milestone'] as const;

const digest = (value: string | number = '') =>
  createHash('sha256').update(String(value).trim()).digest('hex').slice(0, 8);

function marker(key: string, digests: string[]) {
  const encoded = encodeURIComponent(key).replaceAll('--', '-%2D');
  if (encoded === '' || encoded.length > LONGEST_KEY) {
    throw setupFailure(`A key for GitHub has 1 to ${LONGEST_KEY} characters once encoded.`);
  }
  return `<!-- bloom:${encoded} ${digests.join('.')} -->`;
}

/** The body to create something with. */
export const marked = (key: string, fields: Fields) =>
  `${fields.body}\n\n${marker(
    key,
    FIELDS.map((field) => digest(fields[field])),
  )}`;

export const unmarked = (body: string) => body.replace(MARKER, '').trim();

/** Anyone can type a marker, so it counts only in what Bloom's own login wrote. */
export function keyOf({ user, body }: { user: string; body: string }, login: string) {
  const encoded = same(user, login) ? MARKER.exec(body)?.[1] : undefined;
  return encoded === undefined ? null : new URLSearchParams(`key=${encoded}`).get('key');
}

/** `body` with `edit` made to the text above its marker. Text that was Bloom's still counts as Bloom's. */
export function edited(body: string, edit: (text: string) => string): string {
  const found = MARKER.exec(body);
  if (!found) return edit(body);
  const [text, rest] = [body.slice(0, found.index), body.slice(found.index)];
  const next = edit(text);
  return next + rest.replace(`.${digest(text)}.`, `.${digest(next)}.`);
}

/**
 * What to send so that `current` says what is `wanted`, if anything. A field that a person changed
 * stays theirs, and so does whatever they added below the marker.
 */
export function revise(key: string, current: Fields, wanted: Fields) {
  const found = MARKER.exec(current.body);
  const shown = { ...current, body: current.body.slice(0, found?.index).trimEnd() };
  const next: Fields = { ...shown };
  const kept: Made['kept'] = [];

  const digests = FIELDS.map((field, index) => {
    const [now, last] = [digest(shown[field]), found?.[index + 2] ?? ''];
    if (wanted[field] === undefined) return last;
    if (now !== last && now !== digest(wanted[field])) {
      kept.push(field);
      return last;
    }
    Object.assign(next, { [field]: wanted[field] });
    return digest(wanted[field]);
  });
  if (!found || digests.every((each, index) => each === found[index + 2])) return { kept };

  const below = current.body.slice(found.index + found[0].length);
  const patch: Fields = { body: `${next.body}\n\n${marker(key, digests)}${below}` };
  if (next.title !== current.title) patch.title = next.title;
  if (next.milestone !== current.milestone) patch.milestone = next.milestone;
  return { kept, patch };
}

// What has changed since a person last looked at a review. Their browser remembers the look.
import { useEffect, useMemo, useState } from 'react';
import { keep, keptKeys, readKept } from '../controls/kept.ts';
import type { ReviewedFile } from './files.ts';

/** Each file's id, signature and digests. */
export type Look = [id: string, signature: string, digests: string[]][];

interface Looks {
  at: number;
  last: Look;
  /** The one before, so that a reload does not make everything old. */
  earlier: Look;
}

/** A browser keeps about five million characters for a site. */
const MOST_CHARACTERS = 2_500_000;

export const lookAt = (files: ReviewedFile[]): Look =>
  files.map(({ id, signature, digests }) => [id, signature, digests]);

export interface News {
  /** By the id of each file that differs: the lines that were seen, and how many of those have gone. */
  changed: Map<string, { seen: Set<string>; withdrawn: number }>;
  /** Files that are no longer part of the change. */
  gone: string[];
}

export function newsSince(look: Look, files: ReviewedFile[]): News {
  const before = new Map(look.map(([id, signature, digests]) => [id, { signature, digests }]));
  const changed: News['changed'] = new Map();
  for (const { id, signature, digests } of files) {
    const old = before.get(id);
    before.delete(id);
    if (old?.signature === signature) continue;
    const [seen, now] = [old?.digests ?? [], new Set(digests)];
    changed.set(id, { seen: new Set(seen), withdrawn: seen.filter((one) => !now.has(one)).length });
  }
  return { changed, gone: [...before.keys()] };
}

export const hasNews = ({ changed, gone }: News) => changed.size + gone.length > 0;

/** Forgets the reviews that were looked at longest ago, until there is room. */
function remember(review: string, looks: Looks): void {
  let room = MOST_CHARACTERS - JSON.stringify(looks).length;
  if (room < 0) return;
  const others = keptKeys('looks.', 'browser')
    .filter((key) => key !== `looks.${review}`)
    .map((key) => ({ key, kept: readKept<Looks>(key, 'browser') }))
    .sort((a, b) => (b.kept?.at ?? 0) - (a.kept?.at ?? 0));
  for (const { key, kept } of others) {
    room -= JSON.stringify(kept).length;
    if (room >= 0) continue;
    for (const part of ['looks.', 'viewed.', 'sent.'])
      keep(key.replace('looks.', part), undefined, 'browser');
  }
  keep(`looks.${review}`, looks, 'browser');
}

/** Compares with the last look that differed from what this page first showed. */
export function useNews(review: string, files: ReviewedFile[]): News {
  const [earlier] = useState(() => {
    const kept = readKept<Looks>(`looks.${review}`, 'browser');
    if (!kept) return lookAt(files);
    return hasNews(newsSince(kept.last, files)) ? kept.last : kept.earlier;
  });
  useEffect(
    () => remember(review, { at: Date.now(), last: lookAt(files), earlier }),
    [review, files, earlier],
  );
  return useMemo(() => newsSince(earlier, files), [earlier, files]);
}

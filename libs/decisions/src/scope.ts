import type { DecisionRecord } from '@bloom/contracts';
import { z } from 'zod';

const MOST_NAMED = 100;
const REQUIREMENT = /^R\d+$/;

/** Two names or more, as `src/store` or `db/*.sql`: no URL, route, host or scoped package. */
const PATH = /^(?:\.\/)?\.?[\p{L}\p{N}_-]+\/[\p{L}\p{N}_.*/-]*$/u;
const MEDIA_TYPE = /^(application|audio|image|multipart|text|video)\/[^/]+$/;

const Names = z.string().or(z.array(z.string()));
const Stated = Names.or(
  z.record(z.string(), Names).transform((lists) => Object.values(lists).flat()),
);

/** One item of a list is one name, spaces and all. A line holds several. */
function namesStated(stated: unknown): string[] {
  const names = Stated.safeParse(stated).data ?? [];
  return (typeof names === 'string' ? names.slice(0, 4000).split(/[,;](?![^{]*})/) : names)
    .map((name) => name.replace(/[`"]/g, '').trim())
    .filter(Boolean);
}

const pathsQuoted = (prose: string) =>
  [...prose.matchAll(/`([^`\n]{1,300})`/g)]
    .map(([, quoted = '']) => quoted)
    .filter((quoted) => PATH.test(quoted) && !MEDIA_TYPE.test(quoted));

/** What a person's record binds: what it says that it affects, or else the paths in its ruling. */
export function scopeOf(stated: unknown, ruling: string): DecisionRecord['affects'] {
  const named = namesStated(stated);
  const names = [...new Set(named.length > 0 ? named : pathsQuoted(ruling))].slice(0, MOST_NAMED);
  return {
    paths: names.filter((name) => !REQUIREMENT.test(name)),
    requirements: names.filter((name) => REQUIREMENT.test(name)),
  };
}

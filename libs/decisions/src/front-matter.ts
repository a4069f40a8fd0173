import { loadYaml } from '@bloom/settings';
import { z } from 'zod';

const FRONT_MATTER = /^\s*---[ \t]*\n((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;

const Fields = z.record(z.string(), z.unknown());

export interface Parts {
  /** Every scalar is a string, so that `0010` stays as it was typed. Null where it is not YAML. */
  fields: Record<string, unknown> | null;
  /** The front matter as it stands. */
  head: string;
  body: string;
}

export function splitFrontMatter(text: string): Parts {
  const plain = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const [whole = '', head = ''] = FRONT_MATTER.exec(plain) ?? [];
  return { fields: readFields(head), head, body: plain.slice(whole.length) };
}

function readFields(head: string): Parts['fields'] {
  try {
    return Fields.parse(loadYaml(head, { schema: 'failsafe', maxDepth: 32 }));
  } catch {
    return null;
  }
}

import * as z from 'zod/mini';
import type { LogEvent } from '../api/resources.ts';
import { inWords } from '../controls/wording.ts';
import { ownGist } from './gists.ts';

/** An event's data is untyped in the API, so a field of another shape is read as missing. */
const optional = <T extends z.ZodMiniType>(schema: T) => z.catch(z.optional(schema), undefined);
const text = optional(z.string());

const Data = z.object({
  task: text,
  agent: text,
  job: text,
  type: text,
  provider: text,
  node: text,
  text,
  answer: text,
  reason: text,
  summary: text,
  purpose: optional(z.object({ kind: z.string(), task: text })),
});

export const dataOf = (event: LogEvent): z.infer<typeof Data> =>
  Data.safeParse(event.data).data ?? {};

/** Markdown's commonest marks are only noise on one line. */
const unmarked = (text: string) => text.replace(/^#+ |\*\*|`/gm, '');

/** The few words that tell an event from others of its type. */
export function gistOf(event: LogEvent): string {
  const { task, purpose, node, type, text, answer, reason, summary, agent } = dataOf(event);
  const name = node ?? type;
  const doing = purpose?.kind === 'tester' ? 'The tester’s turn' : name && inWords(name);
  const detail = ownGist(event) ?? text ?? answer ?? reason ?? summary ?? agent ?? doing;
  return [task ?? purpose?.task, detail && unmarked(detail.slice(0, 200))]
    .filter(Boolean)
    .join(' · ');
}

import * as z from 'zod/mini';
import type { LogEvent } from '../api/resources.ts';
import { inWords } from '../controls/wording.ts';

/** An event's data is untyped in the API, so a field of another shape is read as missing. */
const optional = <T extends z.ZodMiniType>(schema: T) => z.catch(z.optional(schema), undefined);
const text = optional(z.string());

const Data = z.object({
  task: text,
  requirement: text,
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
  const data = dataOf(event);
  const { task, purpose, node, type, text, answer, reason, summary, agent } = data;
  const name = node ?? type;
  const doing = purpose?.kind === 'tester' ? 'The tester’s turn' : name && inWords(name);
  const detail = text ?? answer ?? reason ?? summary ?? agent ?? doing;
  return [task ?? purpose?.task ?? data.requirement, detail && unmarked(detail.slice(0, 200))]
    .filter(Boolean)
    .join(' · ');
}

import { TaskStatus } from '@bloom/contracts';
import { field } from '@bloom/settings';
import { UsageError } from '../terminal/index.ts';

/** A status as a person types it: `In Progress`, `in-progress`, or `ready` for short. */
export function readStatus(typed: string, otherwise = ''): TaskStatus {
  const word = typed.replace(/^ready$/i, 'ready_for_agent');
  const { data } = field.word(TaskStatus.options).safeParse(word);
  if (data) return data;
  throw new UsageError(
    `"${typed}" is not a status. Use ${TaskStatus.options.join(' | ')}.${otherwise}`,
  );
}

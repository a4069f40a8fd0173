import { useTasks } from '../api/reads.ts';
import { count } from '../controls/wording.ts';
import { dependentsOf } from './standing.ts';

const MOST_NAMED = 8;

/** What cannot go on without a task, for a person who is about to stop it. */
export function Dependents({ project, task }: { project: string; task: string }) {
  const tasks = useTasks(project).data;
  if (!tasks) return null;
  const titles = dependentsOf(task, tasks).map(({ title }) => `“${title}”`);
  if (titles.length === 0) return 'No other task depends on it.';
  const more = titles.length > MOST_NAMED ? ', and more' : '';
  return `${count(titles.length, 'task')} cannot start without it: ${titles.slice(0, MOST_NAMED).join(', ')}${more}.`;
}

import type { ProjectView, QuestionView, TaskView } from '@bloom/contracts';
import type { Client } from '../client/index.ts';
import { WATCH_PATIENCE_MS } from '../client/client.ts';

/** A project as it is now, with its open questions. */
export interface Snapshot {
  project: ProjectView;
  tasks: TaskView[];
  questions: QuestionView[];
}

export async function readSnapshot(
  client: Client,
  id: string,
  signal?: AbortSignal,
): Promise<Snapshot> {
  const request = { id, signal, patienceMs: WATCH_PATIENCE_MS };
  // The project first: if it says that all is over, the lists read after it say so too.
  const project = await client.call('getProject', request);
  const [tasks, questions] = await Promise.all([
    client.all('listTasks', request),
    client.all('listQuestions', request),
  ]);
  return { project, tasks, questions };
}

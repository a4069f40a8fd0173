import type { TaskStatus, TranscriptEntry } from '@bloom/contracts';
import type { ProjectChoice } from '../client/index.ts';
import { until } from '../projects/until.ts';
import { isJson, print, tell } from '../terminal/index.ts';
import { transcriber } from '../terminal/transcript.ts';
import { standing } from './describe.ts';
import { openProject, readTask } from './open-project.ts';

const AT_REST: TaskStatus[] = ['done', 'blocked', 'cancelled'];

export async function logs(named: string, options: ProjectChoice & { follow?: boolean }) {
  const opened = await openProject(options);
  const { client, project } = opened;
  let task = await readTask(opened, named);
  const target = { id: project.id, task: task.id };
  if (task.simulated) tell('This work is simulated: no real agent did it.');

  const resting = () =>
    until(client, project.id, async () => {
      task = await readTask(opened, task.id);
      return AT_REST.includes(task.status) || undefined;
    });
  const transcript = options.follow
    ? client.streamUntil('streamTranscript', target, resting())
    : client.stream('streamTranscript', { ...target, query: { follow: 'false' } });

  const describe = transcriber('attempt');
  const asOneValue = isJson() && !options.follow;
  const entries: TranscriptEntry[] = [];
  for await (const entry of transcript) {
    if (asOneValue) entries.push(entry);
    else print(entry, () => describe(entry));
  }
  if (asOneValue) print(entries, '');
  else tell(standing(task));
}

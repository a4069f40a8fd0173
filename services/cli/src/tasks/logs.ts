import {
  hasEnded,
  LogId,
  TESTER_LOG,
  type TaskStatus,
  type TranscriptEntry,
  type TranscriptView,
} from '@bloom/contracts';
import { connect, findProject, type ProjectChoice } from '../client/index.ts';
import { projectStanding, tellIfSimulated } from '../projects/describe.ts';
import { until } from '../projects/until.ts';
import { isJson, print, tell } from '../terminal/index.ts';
import { transcriber } from '../terminal/transcript.ts';
import { standing } from './describe.ts';
import { type OpenProject, openProject, readTask } from './open-project.ts';

const AT_REST: TaskStatus[] = ['done', 'blocked', 'cancelled'];

type Options = ProjectChoice & { follow?: boolean };

export async function logs(named: string | undefined, options: Options) {
  if (named === undefined)
    return printRole('streamProductOwner', await openProject(options), options);
  if (LogId.safeParse(named).success) return printLog(named, options);
  const opened = await openProject(options);
  const { client, project } = opened;
  if (await meansTester(opened, named)) return printRole('streamTester', opened, options);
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
  await printTranscript(transcript, options, () => standing(task));
}

/** A plan may have a task called `tester`. Then only `@tester` means the role. */
async function meansTester({ client, project }: OpenProject, named: string): Promise<boolean> {
  if (named !== 'tester') return named === TESTER_LOG;
  return !(await client.all('listTasks', { id: project.id })).some(({ id }) => id === named);
}

async function printRole(
  stream: 'streamProductOwner' | 'streamTester',
  opened: OpenProject,
  options: Options,
): Promise<void> {
  const { client } = opened;
  let { project } = opened;
  const { id } = project;
  tellIfSimulated(project);

  const over = () =>
    until(client, id, async () => {
      project = await client.call('getProject', { id });
      const { status, composing } = project;
      return ((hasEnded(status) || status === 'archived') && !composing) || undefined;
    });
  const transcript = options.follow
    ? client.streamUntil(stream, { id }, over())
    : client.stream(stream, { id, query: { follow: 'false' } });
  await printTranscript(
    transcript,
    options,
    () => `${projectStanding(project)}\n\`bloom logs <task>\` prints a task's transcript.`,
  );
}

async function printTranscript(
  transcript: AsyncIterable<TranscriptView>,
  { follow }: Options,
  ending: () => string,
): Promise<void> {
  const describe = transcriber('attempt');
  const asOneValue = isJson() && !follow;
  const entries: TranscriptView[] = [];
  for await (const entry of transcript) {
    if (asOneValue) entries.push(entry);
    else print(entry, () => describe(entry));
  }
  if (asOneValue) print(entries, '');
  else tell(ending());
}

/** All that one failed `setup` or `verify` printed. */
async function printLog(log: string, choice: ProjectChoice): Promise<void> {
  const client = await connect();
  const { id } = await findProject(client, choice);
  const entries: TranscriptEntry[] = [];
  for await (const entry of client.stream('streamLog', { id, log, query: { follow: 'false' } })) {
    entries.push(entry);
  }
  print(entries, () => entries.map(({ text }) => text).join('\n'));
}

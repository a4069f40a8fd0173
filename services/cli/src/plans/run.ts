import { unwatchFile, watchFile } from 'node:fs';
import { caveatsOf, hasEnded, standsStill } from '@bloom/contracts';
import { describeCaveats, paragraphs } from '@bloom/domain';
import { type Client, connect } from '../client/index.ts';
import { exitCodeFor, type Watched, watchProject } from '../progress/index.ts';
import { withConsent } from '../running/consent.ts';
import { EXIT, print } from '../terminal/index.ts';
import { agreeOnBranches } from './branches.ts';
import { documentsBeside, type FileOption, findPlanFile, shown } from './place.ts';
import { readValidPlan, surroundingsOf } from './reading.ts';
import { type Synced, syncPlanFile } from './sync.ts';

/** Polled, since editors save by renaming, and shared folders send no events. */
const POLL_MS = 300;

export async function run(options: FileOption & { yes?: boolean }): Promise<void> {
  const planFile = findPlanFile(options.file);
  // A file with mistakes is no reason to start Bloom.
  readValidPlan(planFile, await surroundingsOf(planFile));
  const client = await connect();
  const synced = await withConsent(client, options.yes, () =>
    syncPlanFile(client, planFile, { run: 'starting', yes: options.yes }),
  );
  await agreeOnBranches(client, planFile, synced, options.yes);

  const interrupted = new AbortController();
  const interrupt = () => interrupted.abort();
  // Not `once`: the lock's own handler ends the process when it finds itself alone.
  process.on('SIGINT', () =>
    interrupted.signal.aborted ? process.exit(EXIT.failed) : interrupt(),
  );
  await client.call('resume', { id: synced.project.id });
  const { outcome, project, tasks } = await follow(client, planFile, synced, interrupted.signal);
  const caveats = describeCaveats(caveatsOf(tasks));
  print({ ...project, tasks }, paragraphs(caveats, ending({ outcome, project, tasks }, planFile)));
  process.exitCode = exitCodeFor(outcome);
}

/** Watches the project, keeping it and the file in step, until there is nothing left to watch. */
async function follow(client: Client, planFile: string, first: Synced, signal: AbortSignal) {
  const { id } = first.project;
  let latest = first;
  let complaint = '';
  const keepInStep = async (known: Synced) => {
    try {
      await syncPlanFile(client, planFile, { known: (latest = known), run: 'going' });
      complaint = '';
    } catch (error) {
      const { message } = error as Error;
      if (message !== complaint) {
        client.notify(
          `warning: ${message}\nThe run goes on with the tasks as they were last read.`,
        );
      }
      complaint = message;
    }
  };

  const watched = [planFile, documentsBeside(planFile).guidance];
  let saving = Promise.resolve();
  const onSave = () => void (saving = saving.then(() => keepInStep(latest)));
  for (const file of watched) watchFile(file, { interval: POLL_MS }, onSave);
  try {
    for (;;) {
      const { outcome } = await watchProject(client, id, { signal, onChange: keepInStep });
      if (outcome === 'stopped') await client.call('pause', { id, patienceMs: 5000 });
      await saving;
      const project = await client.call('getProject', { id });
      const tasks = await client.all('listTasks', { id });
      await keepInStep({ project, tasks });
      // An edit that came in at the last moment may have given it more to do.
      const isOver = hasEnded(project.status) || project.status === 'idle';
      if (isOver) return { outcome: 'done', project, tasks } as const;
      if (outcome === 'stopped' || (outcome === 'needs_person' && standsStill(project))) {
        return { outcome, project, tasks };
      }
    }
  } finally {
    for (const file of watched) unwatchFile(file, onSave);
  }
}

function ending({ outcome, project, tasks }: Omit<Watched, 'questions'>, planFile: string): string {
  const { name, status, tally, waitingFor } = project;
  if (tasks.length === 0)
    return `${shown(planFile)} has no tasks. Write some, or run \`bloom generate\`.`;
  switch (outcome) {
    case 'done':
      return `${name} is ${status === 'reverted' ? status : 'finished'}: ${tally}.`;
    case 'needs_person':
      return [`${name} needs you: ${tally}.`, waitingFor].filter(Boolean).join(' ');
    case 'stopped':
      return `${name} is paused: ${tally}. \`bloom run\` resumes it.`;
  }
}

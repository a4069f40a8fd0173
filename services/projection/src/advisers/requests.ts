// What a model's tools ask of the read models. Each reads as the account that the job is for.
import type { HostInput, Reading, Reason, TaskView, TranscriptEntry } from '@bloom/contracts';
import {
  type EventLog,
  followTranscript,
  type HostHandlers,
  transcriptEnd,
} from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { readDiff } from '../dashboard/diff.ts';
import type { Database } from '../database/schema.ts';
import { Resources } from '../reads/resources.ts';
import { explain } from '../why/explain.ts';

const MOST_REASONS = 10;
const LOG_CHARACTERS = 500_000;
/** Most of a log is files that were read. A command's output ends in what matters. */
const ENTRY_CHARACTERS = 1500;

export function adviserHandlers(db: Database, log: EventLog): HostHandlers {
  return {
    async ReadReasons({ account, repo, commit, path, line }) {
      const caller = { kind: 'person', id: account } as const;
      const sources = { log, resources: new Resources(db, caller), caller };
      const why = await explain(sources, { repo, revision: commit, path, line }).catch(
        (error: unknown) => {
          // No project has the repo, or the path is a folder.
          if (error instanceof HttpProblem && [404, 422].includes(error.status)) return null;
          throw error;
        },
      );
      const known = why?.reasons.flatMap((reason) => describeReason(reason) ?? []) ?? [];
      return { text: known.slice(0, MOST_REASONS).join('\n') };
    },
    ReadTask: (input) => readTask(db, log, input),
  };
}

function describeReason({ lines, landing, project }: Reason): string | undefined {
  if (!landing) return;
  const ranges = lines.slice(0, 10).map(({ from, to }) => (from === to ? from : `${from}-${to}`));
  const { task, requirements, decisions } = landing;
  return [
    `Lines ${ranges.join(', ')}: task ${task.id} (${task.title}) of the project ${project?.name}.`,
    ...requirements.map(({ id, text, now }) => `${id}${now ? '' : ', since dropped'}: ${text}`),
    ...decisions.map(({ title, status, path }) => `Decision, ${status}: ${title} ${path ?? ''}`),
  ].join('\n  ');
}

async function readTask(
  db: Database,
  log: EventLog,
  { account, project, task, part }: HostInput<'ReadTask'>,
): Promise<Reading> {
  const resources = new Resources(db, { kind: 'person', id: account });
  const [row] = await resources.find<TaskView>('tasks', project, [task]);
  if (!row) return { text: `There is no task ${task}. The status lists them.`, isError: true };
  if (part === 'log') return { text: (await readLog(log, project, task)) || 'Its log is empty.' };
  if (part === 'diff') {
    const { patch, cut } = await readDiff({ db, log, resources, params: { id: project, task } });
    return { text: (patch || 'It has handed in no change.') + (cut ? '[The rest is cut.]' : '') };
  }
  const { spec, status, summary, verification, reviews, specialists, notes } = row.view;
  const { instructions, acceptanceCriteria } = spec;
  const asked = { status, instructions, acceptanceCriteria, notes };
  return {
    text: JSON.stringify({ ...asked, summary, verification, reviews, specialists }, null, 1),
  };
}

/** Of a long log, the end. */
async function readLog(log: EventLog, project: string, task: string): Promise<string> {
  const name = { project, task };
  const options = {
    after: 0,
    until: await transcriptEnd(log, name),
    signal: AbortSignal.timeout(25_000),
  };
  let text = '';
  for await (const { entry } of followTranscript(log, name, options)) {
    if (entry.kind !== 'thinking') text += describeEntry(entry);
    if (text.length > 2 * LOG_CHARACTERS) text = text.slice(-LOG_CHARACTERS);
  }
  return text.slice(-LOG_CHARACTERS);
}

function describeEntry({ source, kind, tool, text }: TranscriptEntry): string {
  const half = ENTRY_CHARACTERS / 2;
  const isLong = text.length > ENTRY_CHARACTERS && kind !== 'text' && kind !== 'output';
  const shown = isLong ? `${text.slice(0, half)}\n[…]\n${text.slice(-half)}` : text;
  return `[${[source, kind, tool].filter(Boolean).join(' ')}] ${shown}\n`;
}

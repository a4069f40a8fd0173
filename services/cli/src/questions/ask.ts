import type { ProjectChoice } from '../client/index.ts';
import { until } from '../projects/until.ts';
import { openProject, ownTask, readTask, writeBack } from '../tasks/open-project.ts';
import { readStatus } from '../tasks/status-word.ts';
import { CliError, print, tell, UsageError } from '../terminal/index.ts';

interface AskOptions extends ProjectChoice {
  task?: string;
  type?: 'yes_no' | 'choice' | 'open';
  choices?: string;
  hosts?: string;
  onYes?: string;
  onNo?: string;
  wait?: boolean;
}

export async function ask(agent: string, text: string, options: AskOptions): Promise<void> {
  const form = readForm(options);
  const opened = await openProject(options);
  const { client } = opened;
  const { id } = opened.project;
  if (form.task !== undefined) await readTask(opened, form.task);
  const body = { agent, text, ...form, wait: options.wait };
  const { question, position } = await client.call('ask', { id, body });
  await writeBack(opened, position);

  const read = () => client.call('getQuestion', { id, question });
  const asked = `Asked ${question}. A person answers with: bloom answer ${question} "<text>"`;
  if (!options.wait) return print(await read(), asked);

  tell(asked);
  const closed = await until(client, id, async () => {
    const current = await read();
    return current.status === 'open' ? undefined : current;
  });
  if (closed.answer === null) throw new CliError(`${question} was withdrawn, and has no answer.`);
  print(closed, closed.answer);
}

/** Options that contradict each other are refused, since a question cannot be taken back. */
function readForm(options: AskOptions) {
  const task = options.task ?? ownTask();
  const typed = options.choices?.split(',').map((choice) => choice.trim()) ?? [];
  const choices = [...new Set(typed.filter(Boolean))];
  const [onYes, onNo] = [options.onYes, options.onNo].map((status) =>
    status === undefined ? undefined : readStatus(status),
  );
  const setsStatus = Boolean(onYes ?? onNo);
  const type = options.type ?? (typed.length > 0 ? 'choice' : setsStatus ? 'yes_no' : 'open');

  if (type === 'choice' && choices.length < 2) {
    throw new UsageError('A choice needs two or more different answers, as in --choices red,blue.');
  }
  if (type !== 'choice' && typed.length > 0) {
    throw new UsageError('--choices goes only with --type choice.');
  }
  if (setsStatus && type !== 'yes_no') {
    throw new UsageError('--on-yes and --on-no go only with --type yes_no.');
  }
  if (setsStatus && task === undefined) {
    throw new UsageError("--on-yes and --on-no set a task's status. Name it with --task.");
  }
  const hosts = options.hosts?.split(',').map((host) => host.trim());
  if (hosts && (type !== 'open' || options.wait)) {
    throw new UsageError(
      '--hosts goes with no other option. A host opens for your next turn, so end this one.',
    );
  }
  return { task, type, choices, onYes, onNo, hosts };
}

import { type Prompt, takesAmount, type WorkspaceView } from '@bloom/contracts';
import { CliError, EXIT, print, tell } from '../terminal/index.ts';
import { transcriber } from '../terminal/transcript.ts';
import { OpenWorkspace } from './open.ts';

export async function say(named: string, text: string): Promise<void> {
  const opened = await OpenWorkspace.named(named);
  const { client, path, view } = opened;
  const session =
    view.sessions.at(-1)?.id ??
    (await client.call('changeLayout', { ...path, body: { action: 'open', kind: 'chat' } })).id;
  const before = await client.endOfSession({ ...path, session });
  await client.call('sendPrompt', { ...path, session, body: { text } });
  await printTurn(opened, session, before);
  print(opened.view, '');
}

export async function stop(named: string): Promise<void> {
  const opened = await OpenWorkspace.named(named);
  const busy = opened.view.sessions.filter(({ status }) => status !== 'idle');
  const queued: (Prompt & { session: string })[] = [];
  const paragraphs = [busy.length > 0 ? 'Stopped. Its edits stay.' : 'No turn is under way.'];
  for (const { id: session, name } of busy) {
    const stopped = await opened.client.call('stopTurn', { ...opened.path, session });
    for (const { text, attachments } of stopped.queued) {
      queued.push({ session, text, attachments });
      const files = attachments.map((path) => `Attached: ${path}`);
      paragraphs.push([`This was queued in ${name}, and did not run:`, text, ...files].join('\n'));
    }
  }
  print({ ...(await opened.read()), queued }, paragraphs.join('\n\n'));
}

/** Prints a session's transcript, from `lastEventId` on, until it is idle or asks something. */
export async function printTurn(
  opened: OpenWorkspace,
  session: string,
  lastEventId?: string,
): Promise<void> {
  const { client, path } = opened;
  const own = () => opened.view.sessions.find(({ id }) => id === session);
  const asked = async () =>
    (await client.all('listQuestions', path)).find(
      (question) => question.session === session || takesAmount(question.purpose),
    );
  // With no turn under way, a workspace that is working has yet to show its work in the repo.
  const isShown = ({ status, startedBy, sessions }: WorkspaceView) =>
    status !== 'working' || startedBy === 'task' || sessions.some((each) => each.status !== 'idle');
  const resting = opened.until(
    async (view) => (own()?.status === 'idle' && isShown(view)) || Boolean(await asked()),
  );
  const describe = transcriber('turn');
  const request = { ...path, session, lastEventId };
  for await (const entry of client.streamUntil('streamSession', request, resting)) {
    tell(describe(entry));
  }

  const { status, ending } = own() ?? {};
  if (ending) throw new CliError(ending.text);
  const question = status !== 'idle' && (await asked());
  if (!question) return;
  tell(`${question.text}\n\`bloom answer ${question.id} "…"\` lets it go on.`);
  process.exitCode = EXIT.needsPerson;
}

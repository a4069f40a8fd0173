import type { Turn } from '@bloom/agents';
import type { SessionBrief } from '@bloom/contracts';
import { unlessAborted } from '../waiting.ts';
import type { TurnContext } from './agent.ts';

const EXCHANGES_KEPT = 10;
const PROMPT_CHARACTERS_KEPT = 4000;

/** As true of a pause or a shutdown as of Stop, which a runner cannot tell apart. */
export const STOPPED = 'The turn was stopped. Its edits stay in the workspace.';

function answerTo({ allowed, description, advice }: NonNullable<Turn['permission']>): string {
  const [request] = description.split('\n', 1);
  return [`${allowed ? 'Allowed' : 'Refused'}: ${request}`, advice].filter(Boolean).join('\n');
}

/** Puts a new prompt in the transcript, and the last one behind it; or the answer that it goes on with. */
export async function takeUpPrompt(
  { input, job, place, memory, transcript }: TurnContext,
  { number, text, attachments }: SessionBrief['prompt'],
): Promise<void> {
  const { prompt: last, underWay = false, ended, earlier = [] } = memory.known;
  const wasAsking = ended?.ending.outcome === 'needs_permission';
  const kept = [...text].slice(0, PROMPT_CHARACTERS_KEPT).join('');
  // Where only the log was restored from a backup, a new prompt may have the last one's number.
  if (last?.number === number && last.text === kept) {
    const { permission } = input;
    if (permission && wasAsking && ended.job !== job.id) transcript.notice(answerTo(permission));
    return;
  }

  // No job was running to say so at the time.
  if (wasAsking) transcript.notice(STOPPED);
  transcript.say({ kind: 'prompt', text, ...(attachments.length > 0 && { files: attachments }) });
  await unlessAborted(transcript.stored(), place.signal);

  const behind = last ? [{ prompt: last.text, reply: ended?.ending.summary ?? '' }] : [];
  memory.note({
    prompt: { number, text: kept, afterStop: underWay || wasAsking },
    earlier: [...earlier, ...behind].slice(-EXCHANGES_KEPT),
    underWay: false,
    ended: undefined,
  });
}

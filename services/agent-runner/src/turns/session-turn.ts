import type { SessionBrief } from '@bloom/contracts';
import { unlessAborted } from '../waiting.ts';
import type { TurnContext } from './agent.ts';

const EXCHANGES_KEPT = 10;
const PROMPT_CHARACTERS_KEPT = 4000;

/** As true of a pause or a shutdown as of Stop, which a runner cannot tell apart. */
export const STOPPED = 'The turn was stopped. Its edits stay in the workspace.';

/** Puts a new prompt in the transcript, and the last one behind it. One that goes on needs neither. */
export async function takeUpPrompt(
  { place, memory, transcript }: TurnContext,
  { number, text, attachments }: SessionBrief['prompt'],
): Promise<void> {
  const { prompt: last, underWay = false, ended, earlier = [] } = memory.known;
  if (last?.number === number) return;

  // No job was running to say so at the time.
  const stoppedWhileAsking = ended?.ending.outcome === 'needs_permission';
  if (stoppedWhileAsking) transcript.notice(STOPPED);
  transcript.say({ kind: 'prompt', text, ...(attachments.length > 0 && { files: attachments }) });
  await unlessAborted(transcript.stored(), place.signal);

  const behind = last ? [{ prompt: last.text, reply: ended?.ending.summary ?? '' }] : [];
  memory.note({
    prompt: {
      number,
      text: [...text].slice(0, PROMPT_CHARACTERS_KEPT).join(''),
      afterStop: underWay || stoppedWhileAsking,
    },
    earlier: [...earlier, ...behind].slice(-EXCHANGES_KEPT),
    underWay: false,
    ended: undefined,
  });
}

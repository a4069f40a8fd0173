import { takeBlocks, token } from '@bloom/contracts';
import { codeBlock, paragraphs } from '@bloom/domain';
import type { Redact } from '@bloom/sandbox';
import type { Gathered } from '../git/workspace-git.ts';
import { listed } from '../output/listed.ts';
import type { Agent, TurnContext } from './agent.ts';
import type { Ending } from './memory.ts';

const SUMMARY_CHARACTERS = 4000;

export const LEFT_BY_A_PERSON: Ending = {
  outcome: 'finished',
  summary: 'Gathered from the workspace.',
};

/** A lesson that another task has taught meanwhile does not make it another request. */
const digestOf = ({ input: { agent, attempt, brief, permission } }: TurnContext) =>
  token(JSON.stringify([agent?.name, attempt, { ...brief, lessons: undefined }, permission]));

/** For a job that fails after its agent has ended, as while the work is gathered. */
export function keepEndingForRetry(context: TurnContext): void {
  const { job, memory } = context;
  const { ended } = memory.known;
  if (ended?.job === job.id) memory.note({ ended: { ...ended, failedRequest: digestOf(context) } });
}

/** A retry is a new job. It takes over the failed one's ending, so that the agent is not paid again. */
export function takeUpKeptEnding(context: TurnContext): void {
  const { job, memory } = context;
  const { ended } = memory.known;
  if (job.retry > 0 && ended?.failedRequest === digestOf(context)) {
    memory.note({ ended: { job: job.id, ending: ended.ending } });
  }
}

/** Runs the agent, unless this job has already seen it end. */
export async function endingOf(context: TurnContext, work: (agent: Agent) => Promise<Ending>) {
  const { input, job, place, memory, secrets } = context;
  if (!input.agent) return LEFT_BY_A_PERSON;
  if (memory.known.ended?.job === job.id) return memory.known.ended.ending;
  const { replied } = memory.known;
  const own = fitForLog(await work(input.agent), secrets.redact);
  const ending = { ...own, ...(replied && { earlierReplies: replied }) };
  // An agent that a newer job killed did not fail.
  place.check();
  memory.note({ underWay: false, replied: undefined, ended: { job: job.id, ending } });
  return ending;
}

/** All that the agent has said in a turn that it has finished so far. */
export const repliesOf = ({ earlierReplies = [], summary }: Ending) => [...earlierReplies, summary];

function cut(text: string): string {
  if (text.length <= SUMMARY_CHARACTERS) return text;
  // A report leads with its point, and an error ends with it.
  const half = SUMMARY_CHARACTERS / 2 - 2;
  return Buffer.from(`${text.slice(0, half)}\n…\n${text.slice(-half)}`).toString();
}

/** Each labelled block is cut by itself, so that a long reply loses none of them. */
function cutReply(reply: string): string {
  if (reply.length <= SUMMARY_CHARACTERS) return reply;
  const { blocks, rest } = takeBlocks(reply);
  const kept = Object.entries(blocks).map(([label, text]) =>
    codeBlock(cut(text)).replace('\n', `${label}\n`),
  );
  return paragraphs(cut(rest), ...kept);
}

/** Redacted before it is cut, since half a secret is not recognised. */
export function fitForLog({ outcome, summary, permission }: Ending, redact: Redact): Ending {
  const fit = (text: string) => cut(redact(text));
  if (outcome === 'finished') return { outcome, summary: cutReply(redact(summary)) };
  if (!permission) return { outcome, summary: fit(summary) };
  // A redacted rule would match nothing, and without it the default would be a wider one.
  const rules = permission.rules?.some((rule) => redact(rule) !== rule) ? [] : permission.rules;
  const description = fit(permission.description);
  return { outcome, summary: fit(summary), permission: { ...permission, description, rules } };
}

/** Why work that its agent calls finished is not; or null. */
export function faultIn({ work, unfinishedRebase, conflicting }: Gathered): string | null {
  if (work.marked) return `Conflict markers are still in ${listed(work.marked)}. Resolve them.`;
  if (unfinishedRebase) {
    return `A rebase was left half done, so it was undone. The branch ${unfinishedRebase} keeps how far it got.`;
  }
  if (conflicting) {
    return `The merge of ${conflicting.name} (${conflicting.commit}) was abandoned. Resolve its conflicts, and do not abort it.`;
  }
  return null;
}

// A task takes many turns, and an agent's last words are often only about the last of them.
import { takeBlocks, type TaskSummary, type TurnResult, withBlocks } from '@bloom/contracts';
import { bullets, paragraphs } from '../../kernel/wording.ts';
import { caveatsInProse, listedCaveats, tidied } from './caveats.ts';
import type { Task } from './state.ts';

const SUMMARY_CHARACTERS = 6000;

/** It keeps the beginning, which says what was built, and the end, which says what came last. */
function bounded(summary: string): string {
  const characters = [...summary];
  if (characters.length <= SUMMARY_CHARACTERS) return summary;
  const half = SUMMARY_CHARACTERS / 2 - 2;
  return `${characters.slice(0, half).join('')}\n…\n${characters.slice(-half).join('')}`;
}

export interface Reply {
  text: string;
  /** What the agent said with `bloom done`. It stands for the reply's prose. */
  claim?: string;
  /** The work as the reply leaves it. Unset where the reply counts though nothing has changed. */
  head?: string;
}

/**
 * A block labelled `summary` or `caveats` replaces what was there, since its author was shown that.
 * Other words are added, unless the work is as it was. So nothing is lost by an agent that gives no block.
 */
export function withReply(before: TaskSummary, { text, claim = '', head }: Reply) {
  const [said, claimed] = [takeBlocks(text), takeBlocks(claim)];
  const blocks = { ...claimed.blocks, ...said.blocks };
  const reply = claimed.rest || said.rest;
  const isNews = !before.summary || !head || head !== before.head;
  const adds = isNews && !before.summary.includes(reply);
  const caveats =
    blocks.caveats === undefined
      ? [...before.caveats, ...caveatsInProse(paragraphs(blocks.summary, claimed.rest, said.rest))]
      : listedCaveats(blocks.caveats);
  return {
    summary: bounded(blocks.summary || paragraphs(before.summary, adds && reply)),
    caveats: tidied(caveats),
    head,
    reply: reply || (blocks.summary ?? ''),
  };
}

/** With each reply of one turn. */
export const withReplies = (before: TaskSummary, replies: Reply[]) =>
  replies.reduce(withReply, { ...before, head: before.head, reply: '' });

/** What the next turn builds on. A turn that only asked, or did nothing, has described no work. */
export function summarySoFar(task: Task): TaskSummary {
  const { summary, caveats, summaryHead: head, turnWork, stepsFinished, feedback } = task;
  const wasIdle =
    turnWork?.changed === false &&
    stepsFinished === 0 &&
    task.reviews.length === 0 &&
    feedback.some(({ reason }) => ['no_change', 'answer', 'owner'].includes(reason));
  return wasIdle ? { summary: '', caveats } : { summary, caveats, head };
}

/** Why a turn failed or is blocked, and what an agent was saying as it stopped for a permission, are not part of it. */
export function summaryAfter(task: Task, result: TurnResult) {
  const { outcome, summary: text, earlierReplies = [], repeated, work } = result;
  const before = summarySoFar(task);
  const unchanged = { ...before, reply: task.reply };
  // A turn with no agent only hands in what is there.
  if (task.byHand)
    return before.summary || task.agent ? unchanged : { ...unchanged, summary: text };
  const said = task.phase === 'blocked' ? withBlocks('', takeBlocks(text).blocks) : text;
  const replies: Reply[] = [...earlierReplies, ...(outcome === 'finished' ? [said] : [])].map(
    (each) => ({ text: each }),
  );
  const last = replies.pop();
  if (!last) return unchanged;
  const claim = task.claim ?? (repeated ? task.earlierClaim : undefined);
  const isStep = task.stepsFinished < task.spec.steps.length;
  const after = withReplies(before, [
    ...replies,
    { ...last, claim, head: isStep ? undefined : work?.head },
  ]);
  return { ...after, head: work?.head };
}

/** For a dependent task, or a reviewer. */
export const withCaveats = ({ summary, caveats }: Task) =>
  paragraphs(summary, caveats.length > 0 && `Caveats:\n${bullets(caveats)}`);

/** The last reply may answer a review's findings, which a summary leaves out. */
export const claimOf = (task: Task) =>
  paragraphs(
    withCaveats(task),
    !task.summary.includes(task.reply) && `In its last turn, it said:\n${task.reply}`,
  );

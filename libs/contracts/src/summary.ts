import { z } from 'zod';
import { CommitId } from './names.ts';

/** What its agents have said of a task, over all of its turns. It is a claim, and not evidence. */
export const TaskSummary = z.object({
  summary: z.string(),
  /** What is unfinished, untested or doubtful, a line for each. */
  caveats: z.array(z.string()),
  /** The work that it describes. */
  head: CommitId.optional(),
});
export type TaskSummary = z.infer<typeof TaskSummary>;

/** The labels of the fenced blocks in which an agent gives Bloom something to keep. */
export const REPLY_BLOCKS = ['summary', 'caveats', 'commit'] as const;
export type ReplyBlock = (typeof REPLY_BLOCKS)[number];

const FENCE = /^ {0,3}(`{3,})[ \t]*([^`\s]*)[^`]*$/;

/** The line that closes the block opened at `start`, or -1. An example inside it has fences too. */
function endOf(lines: string[], start: number, ticks: string): number {
  let [depth, first] = [0, -1];
  for (let at = start + 1; at < lines.length; at++) {
    const [, fence, label] = FENCE.exec(lines[at] ?? '') ?? [];
    if (fence !== ticks) continue;
    if (REPLY_BLOCKS.some((each) => each === label?.toLowerCase()) && first >= 0) break;
    if (!label && first < 0) first = at;
    depth += label ? 1 : -1;
    if (depth < 0) return at;
  }
  // The example's own closing fence may have been meant for both.
  return first;
}

/** Takes the blocks with these labels out of an agent's reply. Of two with one label, the last holds. */
export function takeBlocks(reply: string, labels: readonly ReplyBlock[] = REPLY_BLOCKS) {
  const blocks: Partial<Record<ReplyBlock, string>> = {};
  const [lines, rest] = [reply.split('\n'), [] as string[]];
  for (let at = 0; at < lines.length; at++) {
    const [, ticks = '', written] = FENCE.exec(lines[at] ?? '') ?? [];
    const label = REPLY_BLOCKS.find((each) => each === written?.toLowerCase());
    const end = label ? Math.max(endOf(lines, at, ticks), at) : at;
    const isTaken = label && end > at && labels.includes(label);
    if (isTaken)
      blocks[label] = lines
        .slice(at + 1, end)
        .join('\n')
        .trim();
    rest.push(...(isTaken ? [''] : lines.slice(at, end + 1)));
    at = end;
  }
  return { blocks, rest: rest.join('\n').trim() };
}

/** A reply, with those of `earlier` blocks that it does not give again. */
export function withBlocks(reply: string, earlier: Partial<Record<ReplyBlock, string>>): string {
  const { blocks } = takeBlocks(reply);
  const kept = REPLY_BLOCKS.flatMap((label) => {
    const text = earlier[label];
    if (text === undefined || label in blocks) return [];
    const ticks = '`'.repeat(
      Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1,
    );
    return `${ticks}${label}\n${text}\n${ticks}`;
  });
  return [reply, ...kept].join('\n\n');
}

export interface Caveat {
  task: string;
  text: string;
}

/** Those of a project. A cancelled task's work is not in the product, so its caveats are left out. */
export const caveatsOf = (
  tasks: readonly { id: string; status: string; caveats: string[] }[],
): Caveat[] =>
  tasks.flatMap(({ id: task, status, caveats }) =>
    status === 'cancelled' ? [] : caveats.map((text) => ({ task, text })),
  );

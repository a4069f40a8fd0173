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

const BLOCK = new RegExp(
  `^ {0,3}(\`{3,})[ \\t]*(${REPLY_BLOCKS.join('|')})[ \\t]*\\r?\\n([^]*?)^ {0,3}\\1[ \\t\\r]*$`,
  'gim',
);

/** Takes the blocks with these labels out of an agent's reply. Of two with one label, the last holds. */
export function takeBlocks(reply: string, labels: readonly ReplyBlock[] = REPLY_BLOCKS) {
  const blocks: Partial<Record<ReplyBlock, string>> = {};
  const rest = reply.replace(BLOCK, (whole, _, written: string, text: string) => {
    const label = labels.find((each) => each === written.toLowerCase());
    if (label) blocks[label] = text.trim();
    return label ? '' : whole;
  });
  return { blocks, rest: rest.trim() };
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

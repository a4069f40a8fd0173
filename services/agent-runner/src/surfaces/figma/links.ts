import type { TaskSpec } from '@bloom/contracts';

export interface LinkedFile {
  key: string;
  /** Node ids as the API spells them, such as `12:34`. */
  frames: string[];
}

/** A branch has a key of its own, which stands in for its file's. */
const LINK =
  /https:\/\/(?:www\.)?figma\.com\/(?:design|file|proto|board)\/([a-z\d]+)(?:\/branch\/([a-z\d]+))?([^\s<>]*)/gi;
const NODE = /[?&](?:amp;)?node-id=(\d+)(?:-|:|%3A)(\d+)/i;

/** Only a key and numbers are taken from a link; it is never fetched. */
export function filesLinkedBy(task: TaskSpec): LinkedFile[] {
  const steps = task.steps.map(({ instruction }) => instruction);
  const text = [task.title, task.instructions, ...task.acceptanceCriteria, ...steps].join('\n');
  const files = new Map<string, Set<string>>();
  // Split, or in `[https://…](https://…)` one link would swallow the next.
  for (const word of text.split(/(?=https:\/\/)/)) {
    for (const [, file = '', key = file, rest = ''] of word.matchAll(LINK)) {
      const frames = files.get(key) ?? new Set();
      const node = NODE.exec(rest);
      files.set(key, node ? frames.add(`${node[1]}:${node[2]}`) : frames);
    }
  }
  return [...files].map(([key, frames]) => ({ key, frames: [...frames] }));
}

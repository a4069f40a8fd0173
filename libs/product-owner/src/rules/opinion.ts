import type { Opinion } from '@bloom/contracts';
import type { OpinionReply } from '../replies.ts';
import { leavesRepo } from './tasks.ts';

/** A place outside the diff is no fault: such a finding goes in the review's body. */
export function opinionProblems({ findings }: OpinionReply): string[] {
  return findings.flatMap(({ path, line }, index) => {
    const finding = `Finding ${index + 1}`;
    if (path !== null && leavesRepo(path))
      return `${finding} has the path "${path}". Give it from the repo's top.`;
    if (line === null) return [];
    if (path === null) return `${finding} has a line, so it needs a path.`;
    return Number.isSafeInteger(line) && line > 0
      ? []
      : `${finding} is on line ${line}. Give its number in the new file, or null.`;
  });
}

export const opinionOf = ({ summary, findings }: OpinionReply): Opinion => ({
  summary,
  findings: findings.map(({ text, path, line }) => ({
    text,
    ...(path && { path }),
    ...(line && { line }),
  })),
});

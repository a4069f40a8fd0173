import type { Finding, Opinion } from '@bloom/contracts';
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
      : `${finding} is on line ${line}. Give the number before a line of the diff, or null.`;
  });
}

/** What was found in a part stands, whatever is later made of the whole. */
export function opinionOf(reply: OpinionReply, readings: OpinionReply[]): Opinion {
  const findings = [reply, ...readings]
    .flatMap((each) => each.findings)
    .map(({ text, path, line }): Finding => ({
      text,
      ...(path && { path }),
      ...(line && { line }),
    }));
  const distinct = new Map(findings.map((finding) => [JSON.stringify(finding), finding]));
  return { summary: reply.summary, findings: [...distinct.values()] };
}

import type { SeenIssue, SeenPull, SeenRemark } from '@bloom/contracts';
import type { IssueState, PullRequestState, PullRequestSummary, Remark } from '@bloom/github';
import { redactor, secretsIn, withoutUrlPasswords } from '@bloom/sandbox';

// What a reading tells a project. It leaves out text that no rule may use.

const clean = (text: string) => withoutUrlPasswords(redactor(secretsIn(process.env))(text));

export function seenIssue(issue: IssueState, { isTask }: { isTask: boolean }): SeenIssue {
  const { number, url, key, adoptedBy, author, title, body, state, labels, activeAt } = issue;
  const told = { number, url, adoptedBy, author, title, state, labels, activeAt };
  const deliverable = issue.deliverable && clean(issue.deliverable);
  const text = isTask ? { body: '', deliverable } : { body };
  return { ...told, own: key !== null, ...text };
}

export const deletedIssue = (repoUrl: string, number: number): SeenIssue => ({
  number,
  url: `${repoUrl}/issues/${number}`,
  own: false,
  adoptedBy: null,
  author: { login: 'ghost', canWrite: false },
  title: '',
  body: '',
  state: 'not_planned',
  labels: [],
  activeAt: null,
});

/** `baseHead` is the branch's own. The commit that GitHub names for a pull request's base lags. */
export function seenPull(
  pull: PullRequestSummary | PullRequestState,
  baseHead: string | null,
): SeenPull {
  const { number, url, author, state, draft, fork, closes, mergedCommit, mergedAt } = pull;
  const open = 'checks' in pull ? pull : undefined;
  return {
    ...{ number, url, author, state, draft, fork, closes, mergedCommit, mergedAt },
    own: pull.key !== null,
    head: pull.head.sha,
    base: { branch: pull.base.branch, head: baseHead },
    mergeability: open?.mergeability ?? 'unknown',
    checks:
      open?.checks.map(({ name, state, output, cause }) => ({
        name,
        state,
        cause,
        output: output && clean(output),
      })) ?? [],
    remarks: open ? remarksOn(open, clean) : [],
    requestedReviewers: open?.requestedReviewers ?? [],
    approvedBy: open?.approvedBy ?? [],
    outdated: open && outdatedApprovals(open),
    changesRequestedBy: open?.changesRequestedBy ?? [],
  };
}

/** GitHub goes on counting these, unless the branch's rules dismiss stale approvals. */
function outdatedApprovals({ approvedBy, reviews, head }: PullRequestState) {
  return approvedBy.flatMap((login) => {
    const given = reviews.findLast((it) => it.author.login === login && it.verdict === 'approved');
    return given?.sha && given.sha !== head.sha ? { login, head: given.sha } : [];
  });
}

function remarksOn(
  { reviews, comments }: PullRequestState,
  clean: (text: string) => string,
): SeenRemark[] {
  const isOthers = ({ key }: Remark) => key === null;
  const remark = (series: string, { id, author, body, at }: Remark) => ({
    id: `${series}-${id}`,
    author,
    body: author.canWrite ? clean(body) : '',
    at: new Date(at).toISOString(),
  });
  const all: SeenRemark[] = [
    ...reviews.filter(isOthers).map((each) => ({ ...remark('review', each), kind: each.verdict })),
    ...comments.filter(isOthers).map(({ path, line, ...each }) => {
      const kind = path === null ? ('comment' as const) : ('inline' as const);
      return { ...remark(kind, each), kind, path: path ?? undefined, line: line ?? undefined };
    }),
  ];
  return all.sort((one, other) => one.at.localeCompare(other.at));
}

import { z } from 'zod';
import type { Api } from './api.ts';
import { type Logs, readChecks, readSignatures } from './checks.ts';
import { GONE, unless } from './failures.ts';
import { issueIfAny, listIssues, stateOf } from './issues.ts';
import { ADOPTION_LABEL, labelledBy } from './labels.ts';
import { keyOf, unmarked } from './marker.ts';
import { getPull, isFork, listReviews, pullState } from './pull-requests.ts';
import { type Issue, ListedPull, type Pull, same, Written } from './replies.ts';
import { closedBy } from './text.ts';
import type {
  Author,
  Comment,
  IssueState,
  PullRequestState,
  PullRequestSummary,
  RepoState,
  Review,
  Watch,
} from './types.ts';

/** Of a longer thread, the end. One comment on GitHub holds at most 65,536 characters. */
const MAX_DELIVERABLE = 100_000;

const Permission = z.object({ permission: z.string() });

const CommentReply = Written.extend({
  created_at: z.string(),
  path: z.string().optional(),
  line: z.number().nullish(),
  original_line: z.number().nullish(),
});

const VERDICTS: Record<string, Review['verdict'] | undefined> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes_requested',
  COMMENTED: 'commented',
  DISMISSED: 'dismissed',
};

const MERGEABILITY: Record<string, PullRequestState['mergeability'] | undefined> = {
  clean: 'clean',
  has_hooks: 'clean',
  // A check that is not required has not passed. It shows among the checks.
  unstable: 'clean',
  dirty: 'conflict',
  behind: 'behind',
  blocked: 'blocked',
  draft: 'blocked',
};

/** One look at a repo. It asks once who has write access, and the next look asks again. */
interface Look {
  api: Api;
  logs: Logs;
  login: string;
  author: (login: string) => Promise<Author>;
}

async function startLook(api: Api, logs: Logs): Promise<Look> {
  const { login, grants } = await api.identity();
  const authors = new Map<string, Promise<Author>>();

  // `author_association` will not do: a member or a collaborator may have read access only.
  async function ask(username: string): Promise<Author> {
    if (grants && same(username, login)) return { login: username, canWrite: true };
    const found = await unless(
      [404],
      api.get('/collaborators/{username}/permission', Permission, { username }),
    );
    return { login: username, canWrite: ['admin', 'write'].includes(found?.permission ?? '') };
  }

  function author(username: string) {
    const asking = authors.get(username) ?? ask(username);
    authors.set(username, asking);
    return asking;
  }
  return { api, logs, login, author };
}

async function readIssues({ api, login, author }: Look, watched: number[]): Promise<IssueState[]> {
  const [own, labelled] = await Promise.all([
    listIssues(api, { creator: login }),
    listIssues(api, { labels: ADOPTION_LABEL }),
  ]);

  // Having the label proves nothing: an issue template puts labels on anyone's issue.
  async function adopter(issue: Issue) {
    const labelled = issue.labels.some((label) => same(label.name, ADOPTION_LABEL));
    // Closed ones pile up, and each would cost every poll a request.
    if (!labelled || issue.state !== 'open') return null;
    const actor = await labelledBy(api, issue.number, ADOPTION_LABEL);
    return actor && (await author(actor)).canWrite ? actor : null;
  }

  async function talk({ number, state, comments, labels }: Issue) {
    if (state !== 'open') return { activeAt: null };
    const all =
      comments === 0
        ? []
        : await unless(GONE, api.list('/issues/{number}/comments', CommentReply, { number }));
    const said = all?.filter((comment) => keyOf(comment, login) === null) ?? [];
    const last = said.at(-1);
    const activeAt = last ? new Date(last.created_at).toISOString() : null;
    if (!labels.some(({ name }) => same(name, 'status:in-review'))) return { activeAt };

    const trusted = [];
    for (const { user, body } of said) {
      if ((await author(user)).canWrite) trusted.push(`${user} wrote:\n${body}`);
    }
    return { activeAt, deliverable: trusted.join('\n\n').slice(-MAX_DELIVERABLE) };
  }

  const all = new Map([...own, ...labelled].map((issue) => [issue.number, issue]));
  for (const number of watched.filter((each) => !all.has(each))) {
    const issue = await issueIfAny(api, number);
    if (issue) all.set(number, issue);
  }
  const states = [...all.values()].map(async (issue): Promise<IssueState[]> => {
    const key = keyOf(issue, login);
    const adoptedBy = key === null ? await adopter(issue) : null;
    if (key === null && adoptedBy === null && !watched.includes(issue.number)) return [];
    return [{ ...(await describeIssue(issue, author)), key, adoptedBy, ...(await talk(issue)) }];
  });
  return (await Promise.all(states)).flat().sort((one, other) => one.number - other.number);
}

const describeIssue = async (issue: Issue, author: Look['author']) => ({
  number: issue.number,
  url: issue.html_url,
  author: await author(issue.user),
  title: issue.title,
  body: unmarked(issue.body),
  state: stateOf(issue),
  labels: issue.labels.map((label) => label.name),
  assignees: issue.assignees,
  milestone: issue.milestone?.number ?? null,
});

const summarise = async (look: Look, pull: ListedPull): Promise<PullRequestSummary> => ({
  number: pull.number,
  url: pull.html_url,
  key: keyOf(pull, look.login),
  author: await look.author(pull.user),
  title: pull.title,
  body: unmarked(pull.body),
  state: pullState(pull),
  draft: pull.draft,
  head: { branch: pull.head.ref, sha: pull.head.sha },
  base: { branch: pull.base.ref, sha: pull.base.sha },
  fork: isFork(pull),
  closes: closedBy(pull.body, look.api.name),
  mergedCommit: pull.merged_at ? pull.merge_commit_sha : null,
  mergedAt: pull.merged_at && new Date(pull.merged_at).toISOString(),
  requestedReviewers: pull.requested_reviewers,
});

async function detail(
  look: Look,
  pull: Pull,
  { signatures }: Watch = {},
): Promise<PullRequestState> {
  const { api, login } = look;
  const { number } = pull;
  const [checks, given, inline, conversation] = await Promise.all([
    readChecks(api, pull, look.logs),
    listReviews(api, number),
    api.list('/pulls/{number}/comments', CommentReply, { number }),
    api.list('/issues/{number}/comments', CommentReply, { number }),
  ]);
  const remark = async (written: Written) => ({
    id: written.id,
    url: written.html_url,
    author: await look.author(written.user),
    key: keyOf(written, login),
    body: unmarked(written.body),
  });

  const reviews: Review[] = [];
  for (const review of given) {
    const [verdict, at] = [VERDICTS[review.state], review.submitted_at];
    if (verdict && at)
      reviews.push({ ...(await remark(review)), verdict, at, sha: review.commit_id });
  }
  const comments: Comment[] = [];
  for (const each of [...inline, ...conversation]) {
    const place = { path: each.path ?? null, line: each.line ?? each.original_line ?? null };
    comments.push({ ...(await remark(each)), ...place, at: each.created_at });
  }
  const standing = new Map(
    reviews
      .filter(({ author, verdict }) => author.canWrite && verdict !== 'commented')
      .map(({ author, verdict }) => [author.login, verdict]),
  );
  const saying = (verdict: Review['verdict']) =>
    [...standing.keys()].filter((reviewer) => standing.get(reviewer) === verdict);

  return {
    ...(await summarise(look, pull)),
    mergeability: MERGEABILITY[pull.mergeable_state] ?? 'unknown',
    checks: signatures ? [...checks, ...(await readSignatures(api, pull))] : checks,
    reviews,
    comments: comments.sort((one, other) => one.at.localeCompare(other.at)),
    approvedBy: saying('approved'),
    changesRequestedBy: saying('changes_requested'),
  };
}

export async function readPullRequest(api: Api, logs: Logs, number: number) {
  return detail(await startLook(api, logs), await getPull(api, number));
}

export async function readState(api: Api, logs: Logs, watch: Watch): Promise<RepoState> {
  const watched = watch.pullRequests ?? [];
  const look = await startLook(api, logs);
  // Issues come first: an issue that reads as closed by a merge then comes with that merge.
  const issues = await readIssues(look, watch.issues ?? []);
  const open = await api.list('/pulls', ListedPull, {
    state: 'open',
    sort: 'created',
    direction: 'asc',
  });
  const recent = { state: 'closed', sort: 'updated', direction: 'desc', per_page: 100 };
  const closed = await api.get('/pulls', z.array(ListedPull), recent);

  const numbers = new Set(issues.map((issue) => issue.number));
  const matters = (pull: ListedPull) =>
    watched.includes(pull.number) ||
    keyOf(pull, look.login) !== null ||
    closedBy(pull.body, api.name).some((number) => numbers.has(number));

  const ended = new Map(closed.filter(matters).map((pull) => [pull.number, pull]));
  const unsettled = new Set([...open.filter(matters).map((pull) => pull.number), ...watched]);
  const found = await Promise.all(
    [...unsettled]
      .filter((number) => !ended.has(number))
      .map((number) => unless(GONE, getPull(api, number))),
  );
  const pulls = found.filter((pull) => pull !== undefined);
  for (const pull of pulls) if (pull.state === 'closed') ended.set(pull.number, pull);

  const [details, summaries] = await Promise.all([
    Promise.all(
      pulls.filter((pull) => pull.state === 'open').map((pull) => detail(look, pull, watch)),
    ),
    Promise.all([...ended.values()].map((pull) => summarise(look, pull))),
  ]);
  return { issues, open: details, ended: summaries };
}

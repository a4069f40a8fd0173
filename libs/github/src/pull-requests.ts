import { type Api, Ignored } from './api.ts';
import { refusedWith } from './failures.ts';
import { keyOf, marked, revise } from './marker.ts';
import { among, ListedPull, Pull, ReviewReply, same } from './replies.ts';
import { bodyText, titleText } from './text.ts';
import type { GitHubRepo, PullRequestDraft } from './types.ts';

export const getPull = (api: Api, pull_number: number) =>
  api.get('/pulls/{pull_number}', Pull, { pull_number });

export const listReviews = (api: Api, pull_number: number) =>
  api.list('/pulls/{pull_number}/reviews', ReviewReply, { pull_number });

export const pullState = (pull: ListedPull) => (pull.merged_at ? 'merged' : pull.state);

/** A fork that has been deleted leaves no repo. */
export const isFork = ({ head, base }: ListedPull) => !head.repo || head.repo.id !== base.repo?.id;

async function pullsFrom(api: Api, head: string): Promise<ListedPull[]> {
  const query = { state: 'all', head: `${api.name.replace(/\/.*/, '')}:${head}` };
  const pulls = await api.list('/pulls', ListedPull, query);
  return pulls.filter((pull) => !isFork(pull) && pull.head.ref === head);
}

export async function findPullRequest(api: Api, head: string): Promise<number | null> {
  const pulls = (await pullsFrom(api, head)).sort((one, other) => other.number - one.number);
  return (pulls.find(({ state }) => state === 'open') ?? pulls[0])?.number ?? null;
}

export async function ensurePullRequest(
  api: Api,
  { key, head, base, closes, number, ...draft }: PullRequestDraft,
): ReturnType<GitHubRepo['ensurePullRequest']> {
  const { login } = await api.identity();
  const closing = closes === undefined ? '' : `Closes #${closes}\n\n`;
  const wanted = { title: titleText(draft.title), body: closing + bodyText(draft.body) };
  const forBranch = await pullsFrom(api, head);
  const found =
    forBranch.find((pull) => pull.state === 'open' && pull.base.ref === base) ??
    forBranch.find((pull) => pull.number === number || keyOf(pull, login) === key);

  if (!found) {
    const fields = { title: wanted.title, body: marked(key, wanted), head, base };
    const made = await api.write('POST /pulls', ListedPull, fields);
    return { number: made.number, url: made.html_url, created: true, kept: [], state: 'open' };
  }
  const { kept, patch } = revise(key, found, wanted);
  if (patch && found.state === 'open' && keyOf(found, login) !== null) {
    await api.write('PATCH /pulls/{pull_number}', Ignored, { pull_number: found.number, ...patch });
  }
  return {
    number: found.number,
    url: found.html_url,
    created: false,
    kept,
    state: pullState(found),
  };
}

export async function closePullRequest(api: Api, pull_number: number) {
  let pull = await getPull(api, pull_number);
  if (pull.state === 'open') {
    try {
      pull = await api.write('PATCH /pulls/{pull_number}', Pull, { pull_number, state: 'closed' });
    } catch (error) {
      if (!refusedWith(error, 422)) throw error;
      pull = await getPull(api, pull_number);
      if (pull.state === 'open') throw error;
    }
  }
  return pull.merged_at ? 'merged' : 'closed';
}

export async function requestReviewers(api: Api, pull_number: number, logins: string[]) {
  const [pull, reviews] = await Promise.all([
    getPull(api, pull_number),
    listReviews(api, pull_number),
  ]);
  // A review takes its author off the list of those asked, and asking again would nag them.
  const answered = reviews.filter(
    (review) => review.commit_id === pull.head.sha && review.state !== 'DISMISSED',
  );
  const settled = [...pull.requested_reviewers, ...answered.map((review) => review.user)];
  const refused = logins.filter((login) => same(login, pull.user));
  // One at a time, as one login that GitHub refuses fails the whole request.
  for (const login of logins) {
    if (among([...settled, ...refused], login)) continue;
    try {
      await api.write('POST /pulls/{pull_number}/requested_reviewers', Ignored, {
        pull_number,
        reviewers: [login],
      });
      settled.push(login);
    } catch (error) {
      if (!refusedWith(error, 422)) throw error;
      refused.push(login);
    }
  }
  return { refused };
}

import { type Api, Ignored } from './api.ts';
import { GONE, unless } from './failures.ts';
import { ensureLabels, labelNames, setLabels } from './labels.ts';
import { edited, keyOf, marked, revise } from './marker.ts';
import { milestoneIfAny } from './milestones.ts';
import { among, Issue, Written } from './replies.ts';
import { bodyText, commentText, titleText } from './text.ts';
import type { Draft, GitHubRepo, IssueDraft, IssueState, Made, Posted } from './types.ts';

/** Oldest first, so that a new issue changes only the last page. GitHub lists pull requests too. */
export async function listIssues(api: Api, filter: { creator: string } | { labels: string }) {
  const query = { ...filter, state: 'all', sort: 'created', direction: 'asc' };
  return (await api.list('/issues', Issue, query)).filter((issue) => !issue.pull_request);
}

const getIssue = (api: Api, issue_number: number) =>
  api.get('/issues/{issue_number}', Issue, { issue_number });

/** Undefined if it has been deleted, or moved to another repo, to which GitHub redirects. */
export async function issueIfAny(api: Api, number: number) {
  const issue = await unless(GONE, getIssue(api, number));
  return issue?.number === number ? issue : undefined;
}

export async function hasIssue(api: Api, number: number) {
  // This fails where the whole repo is out of reach, which GitHub answers in the same way.
  await api.get('', Ignored);
  return (await issueIfAny(api, number)) !== undefined;
}

async function findIssue(api: Api, { key, number }: IssueDraft) {
  if (number !== undefined) return getIssue(api, number);
  const { login } = await api.identity();
  // Not by search, whose index lags behind a write.
  return (await listIssues(api, { creator: login })).find((issue) => keyOf(issue, login) === key);
}

export async function ensureIssue(api: Api, draft: IssueDraft): Promise<Made> {
  const { key, labels } = draft;
  // GitHub refuses an issue whose milestone a person has deleted.
  const milestone = await milestoneIfAny(api, draft.milestone);
  const wanted = { title: titleText(draft.title), body: bodyText(draft.body), milestone };
  const found = await findIssue(api, draft);

  if (!found) {
    const names = labelNames(labels ?? {});
    await ensureLabels(api, names);
    const fields = { ...wanted, body: marked(key, wanted), labels: names };
    const made = await api.write('POST /issues', Issue, fields);
    return { number: made.number, url: made.html_url, created: true, kept: [] };
  }
  const { login } = await api.identity();
  const { kept, patch } = revise(key, { ...found, milestone: found.milestone?.number }, wanted);
  if (patch && keyOf(found, login) === key) {
    await api.write('PATCH /issues/{issue_number}', Ignored, {
      issue_number: found.number,
      ...patch,
    });
  }
  if (labels) await setLabels(api, found.number, labels);
  return { number: found.number, url: found.html_url, created: false, kept };
}

export function stateOf({ state, state_reason }: Issue): IssueState['state'] {
  if (state === 'open') return 'open';
  return (state_reason ?? 'completed') === 'completed' ? 'completed' : 'not_planned';
}

/** An issue that is closed already keeps the reason that it was closed for. */
export async function setIssueState(api: Api, issue_number: number, state: IssueState['state']) {
  const open = state === 'open';
  if (((await getIssue(api, issue_number)).state === 'open') === open) return;
  await api.write('PATCH /issues/{issue_number}', Ignored, {
    issue_number,
    state: open ? 'open' : 'closed',
    state_reason: open ? 'reopened' : state,
  });
}

export async function assign(
  api: Api,
  issue_number: number,
  { add = [], remove = [] }: { add?: string[]; remove?: string[] },
) {
  const before = (await getIssue(api, issue_number)).assignees;
  const change = (method: 'POST' | 'DELETE', assignees: string[]) =>
    api.write(`${method} /issues/{issue_number}/assignees`, Issue, { issue_number, assignees });
  const leaving = remove.filter((login) => among(before, login) && !among(add, login));
  const joining = add.filter((login) => !among(before, login));
  if (leaving.length > 0) await change('DELETE', leaving);
  // GitHub passes over whom it cannot assign, in silence.
  const after = joining.length > 0 ? (await change('POST', joining)).assignees : before;
  return { refused: joining.filter((login) => !among(after, login)) };
}

export async function ensureBlockedBy(api: Api, issue_number: number, blockers: number[]) {
  const path = '/issues/{issue_number}/dependencies/blocked_by';
  const linked = await unless([404], api.list(path, Issue, { issue_number }));
  if (!linked) return false;
  for (const number of new Set(blockers)) {
    const id = (await issueIfAny(api, number))?.id;
    if (id === undefined || linked.some((issue) => issue.id === id)) continue;
    await api.write(`POST ${path}`, Ignored, { issue_number, issue_id: id });
  }
  return true;
}

const CHECKBOX = /^([ \t]*(?:[-*+]|\d+[.)])[ \t]+)\[[ xX]\](?=[ \t]+(\S.*)$)/gm;

export async function tick(api: Api, ...[issue_number, items]: Parameters<GitHubRepo['tick']>) {
  // A person's checklist has an item as it was typed, and Bloom's own has it defused.
  const plain = (text: string) => bodyText(text).replace(/\s+/g, ' ').trim();
  const wanted = new Map(items.map(({ text, ticked }) => [plain(text), ticked]));
  const before = (await getIssue(api, issue_number)).body;
  const body = edited(before, (text) =>
    text.replace(CHECKBOX, (box, bullet: string, item: string) => {
      const ticked = wanted.get(plain(item));
      return ticked === undefined ? box : `${bullet}[${ticked ? 'x' : ' '}]`;
    }),
  );
  if (body !== before)
    await api.write('PATCH /issues/{issue_number}', Ignored, { issue_number, body });
}

/** On an issue or a pull request. New text under the same key rewrites the comment. */
export async function ensureComment(
  api: Api,
  issue_number: number,
  { key, body }: Omit<Draft, 'title'>,
): Promise<Posted> {
  const { login } = await api.identity();
  const wanted = { body: commentText(body) };
  const path = '/issues/{issue_number}/comments';
  const found = (await api.list(path, Written, { issue_number })).find(
    (comment) => keyOf(comment, login) === key,
  );
  const patch = found && revise(key, found, wanted).patch;
  if (patch) {
    await api.write('PATCH /issues/comments/{comment_id}', Ignored, {
      comment_id: found.id,
      ...patch,
    });
  }
  const { id, html_url } =
    found ??
    (await api.write(`POST ${path}`, Written, { issue_number, body: marked(key, wanted) }));
  return { id, url: html_url, created: !found };
}

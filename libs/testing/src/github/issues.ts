import { demand, demandOfToken, may } from './accounts.ts';
import { relabel } from './labels.ts';
import { created, found, inOrder, invalid, ok, paged, refuse, same, within } from './replies.ts';
import { issueView, pullView, writtenView } from './views.ts';

export const BODY_LIMIT = 65_536;

export function issueOf({ repo, issue_number }) {
  const issue = found(repo.issues[issue_number - 1]);
  return issue.deleted ? refuse(410, 'This issue was deleted') : issue;
}

/** Marks an issue or a pull request as changed, and sends its webhook. */
export function announce({ world, repo, caller }, issue, action, fields = {}) {
  issue.updated_at = world.stamp();
  const [event, subject] = issue.head
    ? ['pull_request', { number: issue.number, pull_request: pullView(issue) }]
    : ['issues', { issue: issueView(issue) }];
  world.emit(repo, caller.login, event, { action, ...subject, ...fields });
}

function checkText({ title, body }) {
  if (title === '') invalid({ field: 'title', code: 'missing_field' });
  within(256, 'title', title);
  within(BODY_LIMIT, 'body', body);
}

/** `pull` holds the fields that make it a pull request. */
export function addIssue(request, pull = undefined) {
  const { world, repo, caller, body } = request;
  checkText(body);
  const number = repo.issues.length + 1;
  const issue = {
    id: world.nextId(),
    number,
    html_url: `${repo.url}/${pull ? 'pull' : 'issues'}/${number}`,
    user: caller.login,
    title: body.title,
    body: body.body ?? '',
    state: 'open',
    state_reason: null,
    created_at: world.stamp(),
    labels: [],
    assignees: [],
    comments: [],
    events: [],
    blockedBy: [],
    ...pull,
  };
  repo.issues.push(issue);
  announce(request, issue, 'opened');
  return issue;
}

export function setState(request, issue, state, reason = undefined) {
  if (issue.state === state) return;
  Object.assign(issue, {
    state,
    state_reason: reason ?? (state === 'open' ? 'reopened' : 'completed'),
  });
  announce(request, issue, state === 'open' ? 'reopened' : 'closed');
}

export function edit(request, issue) {
  const { title = issue.title, body = issue.body, state, state_reason } = request.body;
  if (issue.user !== request.caller.login) demand(request, 'write', 'issues');
  checkText(request.body);
  if (state && issue.merged_at) invalid({ field: 'state', message: 'The pull request is merged.' });
  if (title !== issue.title || body !== issue.body) {
    announce(request, Object.assign(issue, { title, body }), 'edited');
  }
  if (state) setState(request, issue, state, state_reason);
}

export const setLabels = (request, issue, names) =>
  relabel(request, issue, names, (action, fields) => announce(request, issue, action, fields));

function setAssignees(request, issue, logins) {
  const before = issue.assignees;
  issue.assignees = [...new Set(logins)].filter((login) => may({ login }, request.repo, 'read'));
  for (const login of new Set([...before, ...issue.assignees])) {
    if (before.includes(login) && issue.assignees.includes(login)) continue;
    announce(request, issue, before.includes(login) ? 'unassigned' : 'assigned', {
      assignee: { login },
    });
  }
}

/** Each field replaces the set that was there. Without push access they vanish in silence. */
function triage(request, issue, { labels, assignees, milestone } = request.body) {
  if (!may(request.caller, request.repo, 'write', 'issues')) return ok(issueView(issue));
  if (labels) setLabels(request, issue, labels);
  if (assignees) setAssignees(request, issue, assignees);
  if (milestone !== undefined) {
    issue.milestone = request.repo.milestones[milestone - 1];
    announce(request, issue, milestone ? 'milestoned' : 'demilestoned');
  }
  return ok(issueView(issue));
}

function checkMilestone({ repo, body: { milestone } }) {
  if (milestone && !repo.milestones[milestone - 1])
    invalid({ field: 'milestone', code: 'invalid' });
}

function announceComment({ world, repo, caller }, issue, comment, action) {
  issue.updated_at = comment.updated_at = world.stamp();
  const view = writtenView(comment);
  world.emit(repo, caller.login, 'issue_comment', {
    action,
    issue: issueView(issue),
    comment: view,
  });
  return view;
}

export const issueOperations = {
  'issues/list-for-repo'(request) {
    const { repo, creator, labels } = request;
    const has = (issue) => (name) => issue.labels.some((label) => same(label.name, name));
    const matching = repo.issues.filter(
      (issue) =>
        !issue.deleted &&
        same(issue.user, creator ?? issue.user) &&
        (labels?.split(',') ?? []).every(has(issue)),
    );
    return paged(inOrder(matching, request), issueView);
  },

  'issues/get': (request) => ok(issueView(issueOf(request))),
  'issues/list-events': (request) => paged(issueOf(request).events),
  'issues/list-comments': (request) => paged(issueOf(request).comments, writtenView),

  'issues/create'(request) {
    demandOfToken(request, 'write', 'issues');
    if (!request.repo.settings.has_issues) refuse(410, 'Issues are disabled for this repo');
    checkMilestone(request);
    return created(triage(request, addIssue(request)).body);
  },

  'issues/update'(request) {
    checkMilestone(request);
    edit(request, issueOf(request));
    return triage(request, issueOf(request));
  },

  'issues/add-labels'(request) {
    demand(request, 'triage', 'issues');
    const issue = issueOf(request);
    setLabels(request, issue, [...issue.labels, ...(request.body.labels ?? request.body)]);
    return ok(issue.labels);
  },

  'issues/remove-label'(request) {
    demand(request, 'triage', 'issues');
    const issue = issueOf(request);
    const label = found(issue.labels.find(({ name }) => same(name, request.name)));
    setLabels(
      request,
      issue,
      issue.labels.filter((each) => each !== label),
    );
    return ok(issue.labels);
  },

  'issues/add-assignees'(request) {
    const issue = issueOf(request);
    return created(
      triage(request, issue, { assignees: [...issue.assignees, ...request.body.assignees] }).body,
    );
  },

  'issues/remove-assignees'(request) {
    const issue = issueOf(request);
    const assignees = issue.assignees.filter((login) => !request.body.assignees.includes(login));
    return triage(request, issue, { assignees });
  },

  'issues/list-dependencies-blocked-by': (request) => paged(issueOf(request).blockedBy, issueView),

  'issues/add-blocked-by-dependency'(request) {
    demand(request, 'write', 'issues');
    const { blockedBy } = issueOf(request);
    const blocker = found(request.repo.issues.find(({ id }) => id === request.body.issue_id));
    if (blockedBy.includes(blocker)) invalid({ message: 'Target issue has already been taken' });
    blockedBy.push(blocker);
    return created(issueView(blocker));
  },

  'issues/create-comment'(request) {
    const { world, caller, body } = request;
    const issue = issueOf(request);
    within(BODY_LIMIT, 'body', body.body);
    const id = world.nextId();
    const html_url = `${issue.html_url}#issuecomment-${id}`;
    const comment = {
      id,
      html_url,
      user: caller.login,
      body: body.body,
      created_at: world.stamp(),
    };
    issue.comments.push(comment);
    return created(announceComment(request, issue, comment, 'created'));
  },

  'issues/update-comment'(request) {
    const isIt = ({ id }) => id === request.comment_id;
    const issue = found(request.repo.issues.find(({ comments }) => comments.some(isIt)));
    const comment = issue.comments.find(isIt);
    if (comment.user !== request.caller.login) demand(request, 'write', 'issues');
    within(BODY_LIMIT, 'body', request.body.body);
    return ok(announceComment(request, issue, Object.assign(comment, request.body), 'edited'));
  },
};

import { demand, may, userView } from './accounts.ts';
import { announce, BODY_LIMIT } from './issues.ts';
import { pullOf } from './merging.ts';
import { created, ok, paged, refuse, within } from './replies.ts';
import { pullView, writtenView } from './views.ts';

const STATES = { APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED', COMMENT: 'COMMENTED' };
const unprocessable = (reason) => refuse(422, 'Unprocessable Entity', [reason]);

/** Whether a comment lies on a line that the diff shows. It walks the lines, as a reader would. */
function isShown(files, { path, line, side = 'RIGHT', position }) {
  const rows = files.find(({ filename }) => filename === path)?.patch?.split('\n') ?? [];
  if (position !== undefined) return position > 0 && position < rows.length;
  const [own, other] = side === 'RIGHT' ? [/ \+(\d+)/, '-'] : [/ -(\d+)/, '+'];
  let at = 0;
  return rows.some((row) => {
    if (row.startsWith('@@')) at = Number(own.exec(row)[1]);
    else if (row[0] !== other && row[0] !== '\\') return at++ === line;
    return false;
  });
}

export const reviewOperations = {
  'pulls/list-reviews': (request) =>
    paged(
      pullOf(request).reviews.filter(
        ({ state, user }) => state !== 'PENDING' || user === request.caller.login,
      ),
      writtenView,
    ),

  'pulls/list-review-comments': (request) => paged(pullOf(request).reviewComments, writtenView),

  'pulls/create-review'(request) {
    const { world, repo, caller } = request;
    const pull = pullOf(request);
    const { event, body = '', comments = [], commit_id = pull.head.sha } = request.body;
    if (event && event !== 'COMMENT' && caller.login === pull.user) {
      unprocessable(
        `Can not ${event === 'APPROVE' ? 'approve' : 'request changes on'} your own pull request`,
      );
    }
    if (event && event !== 'APPROVE' && !body && comments.length === 0)
      unprocessable('Body is required');
    if (!repo.bare.holds(pull.head.sha, commit_id))
      unprocessable('The commitOID is not part of the pull request');
    for (const text of [body, ...comments.map((each) => each.body)])
      within(BODY_LIMIT, 'body', text);
    const files = comments.length > 0 ? repo.bare.changes(pull.base.sha, commit_id) : [];
    if (!comments.every((comment) => isShown(files, comment)))
      unprocessable('Line could not be resolved');

    const [id, user, at] = [world.nextId(), caller.login, world.stamp()];
    const html_url = `${pull.html_url}#pullrequestreview-${id}`;
    const review = { id, html_url, user, body, commit_id, state: STATES[event] ?? 'PENDING' };
    pull.reviews.push(review);
    if (!event) return ok(writtenView(review));

    review.submitted_at = pull.updated_at = at;
    pull.requested = pull.requested.filter((login) => login !== user);
    const emit = (name, fields) =>
      world.emit(repo, user, name, { ...fields, pull_request: pullView(pull) });
    emit('pull_request_review', {
      action: 'submitted',
      review: { ...writtenView(review), state: review.state.toLowerCase() },
    });
    for (const fields of comments) {
      const comment = {
        ...fields,
        id: world.nextId(),
        pull_request_review_id: id,
        user,
        commit_id,
        created_at: at,
      };
      comment.html_url = `${pull.html_url}#discussion_r${comment.id}`;
      pull.reviewComments.push(comment);
      emit('pull_request_review_comment', { action: 'created', comment: writtenView(comment) });
    }
    return ok(writtenView(review));
  },

  'pulls/request-reviewers'(request) {
    demand(request, 'write', 'pull_requests');
    const pull = pullOf(request);
    const { reviewers = [] } = request.body;
    if (reviewers.includes(pull.user))
      refuse(422, 'Review cannot be requested from pull request author.');
    if (!reviewers.every((login) => may({ login }, request.repo, 'read'))) {
      refuse(422, 'Reviews may only be requested from collaborators.');
    }
    for (const login of reviewers.filter((each) => !pull.requested.includes(each))) {
      pull.requested.push(login);
      announce(request, pull, 'review_requested', { requested_reviewer: userView(login) });
    }
    return created(pullView(pull));
  },
};

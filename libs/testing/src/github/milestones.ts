import { demand } from './accounts.ts';
import { created, found, invalid, ok, paged } from './replies.ts';
import { milestoneView } from './views.ts';

function checkTitle(repo, title, own = undefined) {
  if (!repo.milestones.some((each) => each !== own && each.title === title)) return;
  invalid({ resource: 'Milestone', code: 'already_exists', field: 'title' });
}

const milestoneOf = ({ repo, milestone_number }) => found(repo.milestones[milestone_number - 1]);

export const milestoneOperations = {
  'issues/list-milestones': ({ repo, state = 'open' }) =>
    paged(
      repo.milestones.filter((each) => state === 'all' || each.state === state),
      milestoneView,
    ),

  'issues/get-milestone': (request) => ok(milestoneView(milestoneOf(request))),

  'issues/create-milestone'(request) {
    demand(request, 'write', 'issues');
    const { world, repo, caller, body } = request;
    checkTitle(repo, body.title);
    const number = repo.milestones.length + 1;
    const html_url = `${repo.url}/milestone/${number}`;
    const milestone = {
      id: world.nextId(),
      number,
      html_url,
      state: 'open',
      description: null,
      creator: caller.login,
      ...body,
    };
    repo.milestones.push(milestone);
    world.emit(repo, caller.login, 'milestone', {
      action: 'created',
      milestone: milestoneView(milestone),
    });
    return created(milestoneView(milestone));
  },

  'issues/update-milestone'(request) {
    demand(request, 'write', 'issues');
    const { world, repo, caller, body } = request;
    const milestone = milestoneOf(request);
    checkTitle(repo, body.title, milestone);
    const view = milestoneView(Object.assign(milestone, body));
    const action = { open: 'opened', closed: 'closed' }[body.state] ?? 'edited';
    world.emit(repo, caller.login, 'milestone', { action, milestone: view });
    return ok(view);
  },
};

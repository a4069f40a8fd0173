import { demand, userView } from './accounts.ts';
import { created, invalid, paged, same, within } from './replies.ts';

function addLabel(world, repo, { name, color = 'ededed', description = null }) {
  within(50, 'name', name);
  within(100, 'description', description);
  const label = { id: world.nextId(), name, color, description };
  repo.labels.push(label);
  return label;
}

/** Makes these the issue's labels, and tells of each one that comes or goes. */
export function relabel({ world, repo, caller }, issue, names, announce) {
  const next = new Set(
    names
      .map((each) => each.name ?? each)
      .map(
        (name) =>
          repo.labels.find((label) => same(label.name, name)) ?? addLabel(world, repo, { name }),
      ),
  );
  const changes = [
    ...issue.labels.filter((label) => !next.has(label)).map((label) => ['unlabeled', label]),
    ...[...next]
      .filter((label) => !issue.labels.includes(label))
      .map((label) => ['labeled', label]),
  ];
  issue.labels = [...next];
  for (const [event, label] of changes) {
    const actor = userView(caller.login);
    issue.events.push({
      id: world.nextId(),
      event,
      actor,
      label: { name: label.name, color: label.color },
    });
    announce(event, { label });
  }
}

export const labelOperations = {
  'issues/list-labels-for-repo': ({ repo }) => paged(repo.labels),

  'issues/create-label'(request) {
    demand(request, 'write', 'issues');
    const { world, repo, body } = request;
    if (repo.labels.some(({ name }) => same(name, body.name))) {
      invalid({ resource: 'Label', code: 'already_exists', field: 'name' });
    }
    return created(addLabel(world, repo, body));
  },
};

import { useTasks } from '../api/reads.ts';
import { Card } from '../controls/card.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { reviewAddress } from '../review/address.ts';
import { ReviewLink } from '../review/review-link.tsx';
import { isOver } from '../tasks/standing.ts';
import { TryIt } from '../workspaces/try-it.tsx';

/** Where the project's work is, and the way to read all of it. */
export function WholeChange() {
  const project = useCurrentProject();
  const { id, repos, tally } = project;
  const { mayManage } = useRights(project);
  const tasks = useTasks(id).data ?? [];
  if (repos.length === 0 || (tasks.length === 0 && !project.prd)) return null;
  const deliveryIn = (repo: string) =>
    tasks.find((task) => task.duty === 'deliver' && task.spec.repo === repo && !isOver(task));
  const actions = <ReviewLink to={reviewAddress(id)}>Review it</ReviewLink>;
  return (
    <Card title="The whole change" about={`${tally}.`} actions={actions}>
      {repos.map(
        ({ name, featureBranch, target }) =>
          featureBranch && (
            <div key={name} className="row wrap">
              <span className="grow">
                The work gathers on <code>{featureBranch}</code>, and lands on <code>{target}</code>{' '}
                as one change.
              </span>
              {mayManage && <TryIt project={id} task={deliveryIn(name)?.id} />}
            </div>
          ),
      )}
    </Card>
  );
}

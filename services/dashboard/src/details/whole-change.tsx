import { FileDiff } from 'lucide-react';
import { Fragment, useState } from 'react';
import { useProjectDiff, useTasks } from '../api/reads.ts';
import { Card } from '../controls/card.tsx';
import { Dialog } from '../controls/dialog.tsx';
import { Empty, Loaded, Notice } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { Patch } from '../tasks/diff.tsx';
import { isOver } from '../tasks/standing.ts';
import { TryIt } from '../workspaces/try-it.tsx';

function ProjectDiff({ id }: { id: string }) {
  return (
    <Loaded query={useProjectDiff(id)}>
      {({ repos }) =>
        repos.map(({ repo, patches, cut, lost }) => (
          <Fragment key={repo}>
            {repos.length > 1 && <h3>{repo}</h3>}
            {lost.length > 0 && (
              <Notice>This leaves out what the repo no longer has: {lost.join(', ')}.</Notice>
            )}
            {cut && <Notice>This is only the start of a long diff.</Notice>}
            {patches.length === 0 && !cut && <Empty icon={FileDiff} title="No change of its own" />}
            {patches.map(({ base, patch }, at) => (
              <Fragment key={at}>
                {at > 0 && (
                  <small>
                    This part builds on someone else’s change, at <code>{base.slice(0, 10)}</code>.
                  </small>
                )}
                <Patch patch={patch} />
              </Fragment>
            ))}
          </Fragment>
        ))
      }
    </Loaded>
  );
}

/** Where the project's work is, and the way to read all of it. */
export function WholeChange() {
  const project = useCurrentProject();
  const { id, repos, tally } = project;
  const { mayManage } = useRights(project);
  const tasks = useTasks(id).data ?? [];
  const [reading, setReading] = useState(false);
  if (repos.length === 0 || (tasks.length === 0 && !project.prd)) return null;
  const deliveryIn = (repo: string) =>
    tasks.find((task) => task.duty === 'deliver' && task.spec.repo === repo && !isOver(task));
  const actions = (
    <button onClick={() => setReading(true)}>
      <FileDiff size={14} /> Read the diff
    </button>
  );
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
      {reading && (
        <Dialog title="The whole change" shape="drawer" onClose={() => setReading(false)}>
          <ProjectDiff id={id} />
        </Dialog>
      )}
    </Card>
  );
}

import { useQuery } from '@tanstack/react-query';
import { use } from 'react';
import { useNavigate } from 'react-router';
import { api, at, removal, result } from '../api/client.ts';
import type { Project } from '../api/resources.ts';
import { Card } from '../controls/card.tsx';
import { ConfirmButton } from '../controls/dialog.tsx';
import { Loaded } from '../controls/states.tsx';
import { count } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { ShellActions } from '../shell/top-bar.tsx';

const list = new Intl.ListFormat('en');

/** What closing a project would cut short, as a sentence, if anything. */
function atStake({ taskCounts, openQuestions }: Project): string {
  const parts = [
    taskCounts.in_progress && `${count(taskCounts.in_progress, 'task')} under way`,
    openQuestions && count(openQuestions, 'open question'),
  ].filter((part) => typeof part === 'string');
  return parts.length > 0 ? `It has ${list.format(parts)}.` : '';
}

const OBSTACLES = {
  archived: 'This project is archived. It can be reverted once it is resumed.',
  reverting: 'This project is being reverted.',
  reverted: 'This project is reverted.',
  nothing_landed: 'Nothing of this project has landed, so there is nothing to revert.',
};

export function Reverting() {
  const project = useCurrentProject();
  const { id, name } = project;
  const standing = useQuery({
    queryKey: ['project', id, 'revert'],
    queryFn: () => result(api.GET('/api/projects/{id}/revert', at({ id }))),
  });
  const revert = () => result(api.POST('/api/projects/{id}/revert', { ...at({ id }), body: {} }));
  return (
    <Card title="Revert">
      <Loaded query={standing}>
        {({ obstacle }) => (
          <div className="row">
            <span className="grow muted">
              {obstacle
                ? OBSTACLES[obstacle]
                : 'Reverting takes all that the project has landed out of its repos, as one change.'}
            </span>
            {!obstacle && (
              <ConfirmButton label="Revert the project" title={`Revert ${name}?`} act={revert}>
                {atStake(project)} Its open tasks are cancelled, and its code and documents are
                taken out. Other people’s work stays. The project cannot be taken up again.
              </ConfirmButton>
            )}
          </div>
        )}
      </Loaded>
    </Card>
  );
}

export function Closing() {
  const project = useCurrentProject();
  const { id, name, status, members } = project;
  const navigate = useNavigate();
  const { holdLive } = use(ShellActions);
  const others = members.length - 1;
  async function remove() {
    holdLive(true);
    try {
      await removal(api.DELETE('/api/projects/{id}', at({ id })));
      await navigate('/', { flushSync: true });
    } finally {
      holdLive(false);
    }
  }
  return (
    <Card title="Archive or delete">
      <ul className="rows">
        <li className="row">
          <span className="grow muted">
            {status === 'archived'
              ? 'This project is archived. Resume, at the top, brings it back.'
              : 'Archiving stops the work and puts the project away, until you resume it.'}
          </span>
          {status !== 'archived' && (
            <ConfirmButton
              label="Archive"
              title={`Archive ${name}?`}
              act={() =>
                result(api.POST('/api/projects/{id}/archive', { ...at({ id }), body: {} }))
              }
            >
              {atStake(project)} Running agents stop. Nothing is lost.
            </ConfirmButton>
          )}
        </li>
        <li className="row">
          <span className="grow muted">Deleting removes all that Bloom recorded, for good.</span>
          <ConfirmButton label="Delete" title={`Delete ${name}?`} typed={name} act={remove}>
            {atStake(project)} Its conversation, history, transcripts and credentials go
            {others > 0 && `, for ${count(others, 'other member')} too`}, and cannot be brought
            back. The repo and its branches stay.
          </ConfirmButton>
        </li>
      </ul>
    </Card>
  );
}

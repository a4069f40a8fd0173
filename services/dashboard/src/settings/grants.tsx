import { Link } from 'react-router';
import type { SetUp } from '../api/resources.ts';
import { useAccount } from '../api/session.ts';
import { Notice } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { listField } from './fields.tsx';
import { NoRepo } from './repos.tsx';
import { SettingsCard } from './settings-card.tsx';

type Granted = SetUp['repos'][number]['grants'];

/** No host or variable has a comma or a space in it. A path may. */
const separator = /[\s,]+/;

const fieldsOf = (holder: string[], grants: Granted) => [
  listField({
    path: [...holder, 'grants', 'network'],
    label: 'Hosts',
    hint: 'As in api.stripe.com, *.example.com or localhost:5432. A * alone opens the whole network.',
    value: grants?.network,
    separator,
  }),
  listField({
    path: [...holder, 'grants', 'env'],
    label: 'Variables',
    hint: 'Names alone. Their values come from the environment that Bloom was started in.',
    value: grants?.env,
    separator,
  }),
  listField({
    path: [...holder, 'grants', 'read'],
    label: 'Paths to read',
    hint: 'As in /opt/sdk or ~/.m2.',
    value: grants?.read,
  }),
  listField({
    path: [...holder, 'grants', 'write'],
    label: 'Paths to write',
    value: grants?.write,
  }),
];

export function Grants({ repos, settings }: SetUp) {
  const project = useCurrentProject();
  const { mayManage } = useRights(project);
  const { operator } = useAccount();
  const about = 'What its agents, setup and verify may reach beyond the sandbox.';
  return (
    <>
      {mayManage && !operator && (
        <Notice>
          Grants lend the machine that Bloom runs on, so only its operator’s projects have them. To
          give agents a variable, store it in{' '}
          <Link to={`/p/${project.id}/credentials`}>Credentials</Link>.
        </Notice>
      )}
      {repos.length === 0 && <NoRepo />}
      {repos.map(({ name, grants }) => (
        <SettingsCard
          key={name}
          title={`Grants of ${name}`}
          about={
            mayManage && operator
              ? `${about} Give one on each line. An agent that is at work keeps what it had.`
              : about
          }
          fields={fieldsOf(['repos', name], grants)}
          fixed={!operator}
        />
      ))}
      {Object.entries(settings.agents).map(
        ([name, agent]) =>
          'grants' in agent && (
            <SettingsCard
              key={name}
              title={`Grants of the agent ${name}`}
              about="They are part of the agent’s definition, and hold in every repo."
              fields={fieldsOf(['agents', name], agent.grants)}
              fixed
            />
          ),
      )}
    </>
  );
}

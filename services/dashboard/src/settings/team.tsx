import type { SetUp } from '../api/resources.ts';
import { useCurrentProject } from '../project/current.ts';
import { choiceField, numberField } from './fields.tsx';
import { SettingsCard } from './settings-card.tsx';

export const BUILT_IN = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  simulator: 'Simulator (writes no real code)',
  external: 'People and outside agents',
};

function testersOf(configured: Record<string, string>) {
  const { external, ...agents } = BUILT_IN;
  return {
    '': 'The engineer, unless it is a command',
    ...agents,
    simulator: 'Simulator (checks nothing)',
    ...configured,
    none: 'Nobody: only your own checks',
  };
}

export function Agents({ settings }: SetUp) {
  const { model } = useCurrentProject();
  const configured = Object.fromEntries(Object.keys(settings.agents).map((name) => [name, name]));
  const team = settings.collaborators.map(({ name, role }) => `${name} (${role})`).join(', ');
  const about = [
    model &&
      `The Product Owner’s model is ${[...new Set([model.model, model.provider])].join(', through ')}.`,
    team && `Collaborators: ${team}.`,
  ];
  const whole = (key: 'maxAgents' | 'maxAttempts' | 'maxAcceptanceRounds', label: string) =>
    numberField({ path: [key], label, value: settings[key], whole: true });
  const fields = [
    choiceField({
      path: ['defaultAgent'],
      label: 'Engineer',
      value: settings.defaultAgent,
      labels: { ...BUILT_IN, ...configured },
    }),
    choiceField({
      path: ['tester'],
      label: 'Tester',
      value: settings.tester,
      labels: testersOf(configured),
    }),
    whole('maxAgents', 'Agents at once'),
    whole('maxAttempts', 'Attempts at a task'),
    whole('maxAcceptanceRounds', 'Rounds of fixes for a requirement'),
    numberField({
      path: ['taskTimeoutMinutes'],
      label: 'Time limit, in minutes',
      value: settings.taskTimeoutMinutes,
    }),
  ];
  return <SettingsCard title="Agents" about={about.filter(Boolean).join(' ')} fields={fields} />;
}

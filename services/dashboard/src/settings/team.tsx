import type { SetUp } from '../api/resources.ts';
import { Choice, type Fields } from '../controls/form.tsx';
import { inWords } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { NumberField, SettingsCard } from './settings-card.tsx';

type Settings = SetUp['settings'];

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

export function Agents({ settings }: { settings: Settings }) {
  const { model } = useCurrentProject();
  const configured = Object.fromEntries(Object.keys(settings.agents).map((name) => [name, name]));
  const team = settings.collaborators.map(({ name, role }) => `${name} (${role})`).join(', ');
  const about = [
    model &&
      `The Product Owner’s model is ${[...new Set([model.model, model.provider])].join(', through ')}.`,
    team && `Collaborators: ${team}.`,
  ];
  const read = (field: Fields) => ({
    settings: {
      defaultAgent: field('defaultAgent'),
      tester: field('tester') || null,
      maxAcceptanceRounds: Number(field('fixRounds')),
      maxAgents: Number(field('maxAgents')),
      maxAttempts: Number(field('maxAttempts')),
      taskTimeoutMinutes: Number(field('timeout')),
    },
  });
  return (
    <SettingsCard title="Agents" about={about.filter(Boolean).join(' ')} read={read}>
      <Choice
        label="Engineer"
        name="defaultAgent"
        value={settings.defaultAgent}
        labels={{ ...BUILT_IN, ...configured }}
      />
      <Choice
        label="Tester"
        name="tester"
        value={settings.tester ?? ''}
        labels={testersOf(configured)}
      />
      <NumberField label="Agents at once" name="maxAgents" value={settings.maxAgents} whole />
      <NumberField
        label="Attempts at a task"
        name="maxAttempts"
        value={settings.maxAttempts}
        whole
      />
      <NumberField
        label="Rounds of fixes for a failing requirement"
        name="fixRounds"
        value={settings.maxAcceptanceRounds}
        whole
      />
      <NumberField
        label="Time limit, in minutes"
        name="timeout"
        value={settings.taskTimeoutMinutes}
      />
    </SettingsCard>
  );
}

const REVIEWS = {
  auto: 'The Product Owner, if there is a model',
  'product-owner': 'The Product Owner',
  none: 'Nobody',
};
const MERGES = { auto: 'When it passes', manual: 'When a person approves' };
const SPECIALISTS = ['architecture', 'security', 'qa'] as const;

export function Reviewers({ settings }: { settings: Settings }) {
  const read = (field: Fields) => ({
    settings: {
      review: field('review') as keyof typeof REVIEWS,
      merge: field('merge') as keyof typeof MERGES,
      maxReviewRounds: Number(field('rounds')),
      specialists: SPECIALISTS.filter((role) => field(role)).map((role) => ({
        role,
        login: field(`${role}-login`).replace(/^@/, '') || undefined,
      })),
    },
  });
  return (
    <SettingsCard title="Reviewers" read={read}>
      <Choice label="Work is reviewed by" name="review" value={settings.review} labels={REVIEWS} />
      <Choice label="Work is merged" name="merge" value={settings.merge} labels={MERGES} />
      <NumberField label="Rounds of review" name="rounds" value={settings.maxReviewRounds} whole />
      <fieldset className="specialists">
        <legend>Specialists</legend>
        <small>Each is a model, unless you name a person on GitHub.</small>
        {SPECIALISTS.map((role) => {
          const specialist = settings.specialists.find((each) => each.role === role);
          return (
            <div key={role} className="fields">
              <label className="row">
                <input type="checkbox" name={role} defaultChecked={Boolean(specialist)} />
                {inWords(role)}
              </label>
              <input
                name={`${role}-login`}
                aria-label={`GitHub login for ${inWords(role)}`}
                placeholder="GitHub login"
                defaultValue={specialist?.login}
                autoCapitalize="none"
              />
            </div>
          );
        })}
      </fieldset>
    </SettingsCard>
  );
}

import type { SetUp } from '../api/resources.ts';
import { Field, type Fields, Options } from '../controls/form.tsx';
import { inWords } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { NumberField, SettingsCard } from './settings-card.tsx';

type Settings = SetUp['settings'];

const BUILT_IN = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  simulator: 'Simulator (writes no real code)',
  external: 'People and outside agents',
};

export function Agents({ settings }: { settings: Settings }) {
  const { model } = useCurrentProject();
  const configured = Object.keys(settings.agents).map((name) => [name, name] as const);
  const team = settings.collaborators.map(({ name, role }) => `${name} (${role})`).join(', ');
  const about = [
    model && `The Product Owner runs on ${model.model} (${model.provider}).`,
    team && `Collaborators: ${team}.`,
  ];
  const read = (field: Fields) => ({
    settings: {
      defaultAgent: field('defaultAgent'),
      maxAgents: Number(field('maxAgents')),
      maxAttempts: Number(field('maxAttempts')),
      taskTimeoutMinutes: Number(field('timeout')),
    },
  });
  return (
    <SettingsCard title="Agents" about={about.filter(Boolean).join(' ')} read={read}>
      <Field label="Engineer">
        <select name="defaultAgent" defaultValue={settings.defaultAgent}>
          <Options labels={{ ...BUILT_IN, ...Object.fromEntries(configured) }} />
        </select>
      </Field>
      <NumberField label="Agents at once" name="maxAgents" value={settings.maxAgents} whole />
      <NumberField
        label="Attempts at a task"
        name="maxAttempts"
        value={settings.maxAttempts}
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
      <Field label="Work is reviewed by">
        <select name="review" defaultValue={settings.review}>
          <Options labels={REVIEWS} />
        </select>
      </Field>
      <Field label="Work is merged">
        <select name="merge" defaultValue={settings.merge}>
          <Options labels={MERGES} />
        </select>
      </Field>
      <NumberField label="Rounds of review" name="rounds" value={settings.maxReviewRounds} whole />
      <fieldset className="specialists">
        <legend>Specialists</legend>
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
                placeholder="A model, or a GitHub login"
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

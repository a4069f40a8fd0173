import type { SetUp } from '../api/resources.ts';
import { Options } from '../controls/form.tsx';
import { inWords } from '../controls/wording.ts';
import { choiceField, type ControlProps, numberField, type SettingField } from './fields.tsx';
import { SettingsCard } from './settings-card.tsx';

type Specialist = SetUp['settings']['specialists'][number];

const REVIEWS = {
  auto: 'The Product Owner, if there is a model',
  'product-owner': 'The Product Owner',
  none: 'Nobody',
};
const ROLES = ['architecture', 'security', 'qa'] as const;
const KINDS = { nobody: 'Nobody', model: 'A model', person: 'A person on GitHub' };

const textOf = (specialists: Specialist[]) =>
  JSON.stringify(ROLES.flatMap((wanted) => specialists.filter(({ role }) => role === wanted)));
const specialistsIn = (text: string) => JSON.parse(text) as Specialist[];

/** A login has a field only while its role is a person's, so none can be typed and left unsaved. */
function Specialists({ name, text, onChange }: ControlProps) {
  const chosen = specialistsIn(text);
  return (
    <fieldset name={name} className="specialists">
      <legend>Specialists</legend>
      <small>A model only comments. A person is asked only on a pull request.</small>
      {ROLES.map((role) => {
        const own = chosen.find((each) => each.role === role);
        const kind = !own ? 'nobody' : own.login === undefined ? 'model' : 'person';
        const set = (...next: Specialist[]) =>
          onChange(textOf([...chosen.filter((each) => each !== own), ...next]));
        function setKind(next: string) {
          if (next === 'nobody') set();
          else set(next === 'person' ? { role, login: '' } : { role });
        }
        return (
          <div key={role} className="specialist">
            <span>{inWords(role)}</span>
            <select
              aria-label={inWords(role)}
              value={kind}
              onChange={({ target }) => setKind(target.value)}
            >
              <Options labels={KINDS} />
            </select>
            {kind === 'person' && (
              <input
                required
                aria-label={`GitHub login for ${inWords(role)}`}
                placeholder="GitHub login"
                autoCapitalize="none"
                value={own?.login}
                onChange={({ target }) => set({ role, login: target.value })}
              />
            )}
          </div>
        );
      })}
    </fieldset>
  );
}

const specialistsField = (value: Specialist[]): SettingField => ({
  path: ['specialists'],
  label: 'Specialists',
  value,
  text: textOf(value),
  shown:
    value.map(({ role, login }) => `${inWords(role)} (${login ?? 'a model'})`).join(', ') || 'None',
  wide: true,
  read: (text) =>
    specialistsIn(text).map(({ role, login }) => ({
      role,
      login: login?.trim().replace(/^@(?=.)/, ''),
    })),
  control: (props) => <Specialists {...props} />,
});

export function Reviewers({ settings: { review, maxReviewRounds, specialists } }: SetUp) {
  const fields = [
    choiceField({ path: ['review'], label: 'Work is reviewed by', value: review, labels: REVIEWS }),
    numberField({
      path: ['maxReviewRounds'],
      label: 'Rounds of review',
      value: maxReviewRounds,
      whole: true,
    }),
    specialistsField(specialists),
  ];
  return <SettingsCard title="Reviewers" fields={fields} />;
}

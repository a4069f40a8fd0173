import { Link } from 'react-router';
import type { SetUp } from '../api/resources.ts';
import { useAccount } from '../api/session.ts';
import { Field } from '../controls/form.tsx';
import { choiceField, type ControlProps, numberField, type SettingField } from './fields.tsx';
import { SettingsCard } from './settings-card.tsx';

const PROACTIVE = { '': 'As the server is set', true: 'On', false: 'Off' };

export function Notifications({ settings }: SetUp) {
  const hours = (key: 'digestHours' | 'nudgeHours' | 'attentionHours', label: string) =>
    numberField({ path: [key], label, value: settings[key] });
  const fields = [
    {
      ...choiceField({
        path: ['proactive'],
        label: 'Digests and nudges',
        value: settings.proactive,
        labels: PROACTIVE,
      }),
      read: (chosen: string) => (chosen ? chosen === 'true' : null),
    },
    hours('digestHours', 'Hours between digests'),
    hours('nudgeHours', 'Hours before an idle task is nudged'),
    hours('attentionHours', 'Hours before it is flagged for you'),
  ];
  const about = (
    <>
      Bloom writes here and to your <Link to="/account">linked chat apps</Link>, where each chat
      chooses how much it hears.
    </>
  );
  return <SettingsCard title="Notifications" about={about} fields={fields} />;
}

/** The text of no quiet hours: two empty times. */
const UNSET = '-';

function Hours({ name, text, onChange }: ControlProps) {
  const [from = '', until = ''] = text.split('-');
  const required = text !== UNSET;
  return (
    <div className="fields">
      <Field label="From">
        <input
          type="time"
          name={name}
          required={required}
          value={from}
          onChange={({ target }) => onChange(`${target.value}-${until}`)}
        />
      </Field>
      <Field label="Until">
        <input
          type="time"
          required={required}
          value={until}
          onChange={({ target }) => onChange(`${from}-${target.value}`)}
        />
      </Field>
    </div>
  );
}

const hoursField = (value: string | undefined): SettingField => ({
  path: ['quietHours'],
  label: 'Hours',
  value,
  text: value?.replace(/\b(?=\d:)/g, '0') ?? UNSET,
  shown: value?.replace('-', ' to ') ?? 'As the server is set',
  wide: true,
  read: (text) => (text === UNSET ? null : text),
  control: (props) => <Hours {...props} />,
});

export function QuietHours({ settings: { quietHours, timezone } }: SetUp) {
  // The zone also ends the budget's day, so an account's projects keep the server's.
  const { operator } = useAccount();
  const zones = ['UTC', ...Intl.supportedValuesOf('timeZone')];
  const labels = Object.fromEntries(zones.map((zone) => [zone, zone]));
  const zone = choiceField({ path: ['timezone'], label: 'Time zone', value: timezone, labels });
  const about = 'Digests and nudges wait; work goes on. Left empty, the server’s hours apply.';
  return (
    <SettingsCard
      title="Quiet hours"
      about={operator ? about : `${about} Times are in ${timezone}.`}
      fields={[hoursField(quietHours), ...(operator ? [zone] : [])]}
    />
  );
}

import { Link } from 'react-router';
import type { SetUp } from '../api/resources.ts';
import { useAccount } from '../api/session.ts';
import { Choice, Field, type Fields } from '../controls/form.tsx';
import { NumberField, SettingsCard } from './settings-card.tsx';

type Props = Pick<SetUp, 'settings'>;

export function Notifications({ settings }: Props) {
  const { proactive } = settings;
  const read = (field: Fields) => ({
    settings: {
      proactive: field('proactive') ? field('proactive') === 'true' : undefined,
      digestHours: Number(field('digest')),
      nudgeHours: Number(field('nudge')),
      attentionHours: Number(field('attention')),
    },
  });
  const about = (
    <>
      Bloom writes here and to your <Link to="/account">linked chat apps</Link>, where each chat
      chooses how much it hears.
    </>
  );
  const choices = {
    ...(proactive === undefined && { '': 'As the server is set' }),
    true: 'On',
    false: 'Off',
  };
  return (
    <SettingsCard title="Notifications" about={about} read={read}>
      <Choice
        label="Digests and nudges"
        name="proactive"
        value={String(proactive ?? '')}
        labels={choices}
      />
      <NumberField label="Hours between digests" name="digest" value={settings.digestHours} />
      <NumberField
        label="Hours before an idle task is nudged"
        name="nudge"
        value={settings.nudgeHours}
      />
      <NumberField
        label="Hours before it is flagged for you"
        name="attention"
        value={settings.attentionHours}
      />
    </SettingsCard>
  );
}

export function QuietHours({ settings: { quietHours, timezone } }: Props) {
  // The zone also ends the budget's day, so an account's projects keep the server's.
  const { operator } = useAccount();
  const [from, until] = quietHours?.split('-').map((time) => time.padStart(5, '0')) ?? [];
  const zones = new Set([timezone, 'UTC', ...Intl.supportedValuesOf('timeZone')]);
  const read = (field: Fields) => ({
    settings: {
      quietHours: field('from') || field('until') ? `${field('from')}-${field('until')}` : null,
      timezone: operator ? field('timezone') : undefined,
    },
  });
  return (
    <SettingsCard
      title="Quiet hours"
      about="Digests and nudges wait; work goes on. Left empty, the server’s hours apply."
      read={read}
    >
      <Field label="From" hint={!operator && `In ${timezone}`}>
        <input type="time" name="from" defaultValue={from} />
      </Field>
      <Field label="Until">
        <input type="time" name="until" defaultValue={until} />
      </Field>
      {operator && (
        <Choice
          label="Time zone"
          name="timezone"
          value={timezone}
          labels={Object.fromEntries([...zones].map((zone) => [zone, zone]))}
        />
      )}
    </SettingsCard>
  );
}

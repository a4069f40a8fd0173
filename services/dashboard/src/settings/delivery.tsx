import type { SetUp } from '../api/resources.ts';
import { choiceField } from './fields.tsx';
import { SettingsCard } from './settings-card.tsx';

export const DELIVERIES = {
  tasks: 'Task by task, as each is ready',
  feature: 'All at once, as one change',
};
export type Delivery = keyof typeof DELIVERIES;

const MERGES = { auto: 'When it passes', manual: 'When a person approves' };

export function DeliverySettings({ settings: { merge, deliver } }: SetUp) {
  const fields = [
    choiceField({ path: ['merge'], label: 'Work is merged', value: merge, labels: MERGES }),
    choiceField({ path: ['deliver'], label: 'Work lands', value: deliver, labels: DELIVERIES }),
  ];
  return <SettingsCard title="Delivery" fields={fields} />;
}

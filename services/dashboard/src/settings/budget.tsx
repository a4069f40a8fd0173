import { money } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { numberField } from './fields.tsx';
import { SettingsCard } from './settings-card.tsx';

export function Budget() {
  const { spentUsd, budgetUsd } = useCurrentProject();
  const budget = numberField({
    path: ['budgetUsd'],
    label: 'Budget, in US dollars',
    value: budgetUsd,
  });
  const about = `${money(spentUsd)} has been spent. Bloom warns at 80%, and stops its agents to ask when the budget is used up.`;
  return <SettingsCard title="Budget" about={about} fields={[budget]} />;
}

import { api, at, result } from '../api/client.ts';
import type { SetUp } from '../api/resources.ts';
import { Card } from '../controls/card.tsx';
import { ConfirmButton } from '../controls/dialog.tsx';
import { Choice, type Fields } from '../controls/form.tsx';
import { useCurrentProject } from '../project/current.ts';
import { SettingsCard } from './settings-card.tsx';

export const DELIVERIES = {
  tasks: 'Task by task, as each is ready',
  feature: 'All at once, as one change',
};
export type Delivery = keyof typeof DELIVERIES;

export function DeliverySetting({ settings }: { settings: SetUp['settings'] }) {
  const read = (field: Fields) => ({ settings: { deliver: field('deliver') as Delivery } });
  return (
    <SettingsCard title="Delivery" read={read}>
      <Choice label="Work lands" name="deliver" value={settings.deliver} labels={DELIVERIES} />
    </SettingsCard>
  );
}

export function Reverting() {
  const { id, name, status } = useCurrentProject();
  const revert = () => result(api.POST('/api/projects/{id}/revert', { ...at({ id }), body: {} }));
  return (
    <Card title="Revert">
      <div className="row">
        <span className="grow muted">
          {status === 'reverted'
            ? 'This project is reverted.'
            : 'Reverting takes all that the project has landed out of its repos, as one change.'}
        </span>
        {status !== 'reverted' && (
          <ConfirmButton label="Revert the project" title={`Revert ${name}?`} act={revert}>
            Its open tasks are cancelled, and its code and documents are taken out. Other people’s
            work stays. The project cannot be taken up again.
          </ConfirmButton>
        )}
      </div>
    </Card>
  );
}

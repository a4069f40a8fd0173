import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import { Card } from '../controls/card.tsx';
import { Form } from '../controls/form.tsx';
import { money } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { NumberField } from './settings-card.tsx';

export function Budget() {
  const { id, spentUsd, budgetUsd } = useCurrentProject();
  const save = useWrite((usd: number) =>
    result(api.POST('/api/projects/{id}/budget', { ...at({ id }), body: { budgetUsd: usd } })),
  );
  return (
    <Card title="Budget" about="Bloom warns at 80%, and stops to ask when it is used up.">
      <Form write={save} read={(field) => Number(field('usd'))} submit="Save" then="confirm">
        <div className="fields">
          <NumberField
            label="Budget, in US dollars"
            name="usd"
            value={budgetUsd}
            hint={`${money(spentUsd)} has been spent.`}
          />
        </div>
      </Form>
    </Card>
  );
}

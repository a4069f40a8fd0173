import { useQuery } from '@tanstack/react-query';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import { Card } from '../controls/card.tsx';
import { Copyable } from '../controls/copyable.tsx';
import { ConfirmButton } from '../controls/dialog.tsx';
import { Field, type Fields, Form, Options } from '../controls/form.tsx';
import { Loaded } from '../controls/states.tsx';
import { Time } from '../controls/time.tsx';

const read = (field: Fields) => ({ name: field('name'), readOnly: field('access') === 'read' });

export function Tokens() {
  const tokens = useQuery({ queryKey: ['tokens'], queryFn: () => result(api.GET('/api/tokens')) });
  const make = useWrite((body: ReturnType<typeof read>) =>
    result(api.POST('/api/tokens', { body })),
  );
  return (
    <Card title="API tokens" about="For the command line and for scripts, as BLOOM_TOKEN.">
      <Loaded query={tokens}>
        {({ items }) =>
          items.length > 0 && (
            <ul className="rows">
              {items.map(({ name, readOnly, createdAt }) => (
                <li key={name} className="stack tight">
                  <div className="row">
                    <span className="grow">
                      <strong>{name}</strong>
                      <small className="block">
                        {readOnly ? 'Reads only' : 'Reads and writes'} · made{' '}
                        <Time at={createdAt} />
                      </small>
                    </span>
                    <ConfirmButton
                      label="Revoke"
                      title={`Revoke ${name}?`}
                      act={() => result(api.DELETE('/api/tokens/{name}', at({ name })))}
                    >
                      Whatever uses it stops working at once.
                    </ConfirmButton>
                  </div>
                  {make.data?.name === name && (
                    <>
                      <Copyable text={make.data.token} />
                      <small>Copy it now: it is not shown again.</small>
                    </>
                  )}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <Form write={make} read={read} submit="Make a token" then="clear">
        <div className="fields">
          <Field label="Token name">
            <input name="name" required maxLength={64} placeholder="laptop" autoComplete="off" />
          </Field>
          <Field label="Access">
            <select name="access">
              <Options labels={{ write: 'Read and write', read: 'Read only' }} />
            </select>
          </Field>
        </div>
      </Form>
    </Card>
  );
}

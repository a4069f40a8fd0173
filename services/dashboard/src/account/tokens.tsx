import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { refresh, useWrite } from '../api/cache.ts';
import { api, at, removal, result } from '../api/client.ts';
import { Card } from '../controls/card.tsx';
import { Copyable } from '../controls/copyable.tsx';
import { ConfirmButton } from '../controls/dialog.tsx';
import { Choice, Field, type Fields, Form } from '../controls/form.tsx';
import { Badge, Loaded, Notice } from '../controls/states.tsx';
import { Time, useNow } from '../controls/time.tsx';

const listTokens = () => result(api.GET('/api/tokens'));
type Token = Awaited<ReturnType<typeof listTokens>>['items'][number];

const ACCESS = { write: 'Read and write', read: 'Read only' };
const LIFETIMES = {
  7: 'In 7 days',
  30: 'In 30 days',
  90: 'In 90 days',
  365: 'In a year',
  '': 'Never',
};

const read = (field: Fields) => ({
  name: field('name'),
  readOnly: field('access') === 'read',
  expiresInDays: Number(field('expiresInDays')) || undefined,
});

function Row({ token, onRevoked }: { token: Token; onRevoked: () => void }) {
  const { name, readOnly, createdAt, lastUsedAt, expiresAt } = token;
  const now = useNow();
  const hasExpired = expiresAt !== null && Date.parse(expiresAt) <= now;
  const lastUse = lastUsedAt ? (
    <>
      Last used <Time at={lastUsedAt} />
    </>
  ) : (
    'No use is recorded'
  );
  const label = hasExpired ? 'Remove' : 'Revoke';
  return (
    <li className="row">
      <span className="grow">
        <strong>{name}</strong> {hasExpired && <Badge tone="warn">Expired</Badge>}
        <small className="block">
          {readOnly ? 'Reads only' : 'Reads and writes'} · made <Time at={createdAt} />
        </small>
        <small className="block">
          {lastUse} ·{' '}
          {expiresAt ? (
            <>
              {hasExpired ? 'expired' : 'expires'} <Time at={expiresAt} />
            </>
          ) : (
            'never expires'
          )}
        </small>
      </span>
      <ConfirmButton
        label={label}
        title={`${label} ${name}?`}
        act={() => removal(api.DELETE('/api/tokens/{name}', at({ name })))}
        onDone={onRevoked}
      >
        {hasExpired ? 'It opens nothing any more.' : 'Whatever uses it stops working at once.'}{' '}
        {lastUse}.
      </ConfirmButton>
    </li>
  );
}

export function Tokens() {
  const tokens = useQuery({
    queryKey: ['tokens'],
    queryFn: listTokens,
    refetchOnWindowFocus: 'always',
  });
  // Each stays until the page is left, whatever is made next and whether or not the list can be read.
  const [made, setMade] = useState<{ name: string; token: string }[]>([]);
  const forget = (name: string) => setMade((all) => all.filter((each) => each.name !== name));
  const make = useWrite(
    (body: ReturnType<typeof read>) =>
      result(api.POST('/api/tokens', { body })).catch((error: unknown) => {
        // If every answer was lost, the token may be there all the same.
        void refresh(([kind]) => kind === 'tokens');
        throw error;
      }),
    (fresh) => setMade((all) => [...all.filter(({ name }) => name !== fresh.name), fresh]),
  );
  return (
    <Card title="API tokens" about="For the command line and for scripts, as BLOOM_TOKEN.">
      <Loaded query={tokens}>
        {({ items }) =>
          items.length > 0 && (
            <ul className="rows">
              {items.map((token) => (
                <Row key={token.name} token={token} onRevoked={() => forget(token.name)} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {made.map(({ name, token }) => (
        <div key={name} className="stack tight" role="status">
          <Notice tone="warn">
            Copy <strong>{name}</strong> now: it is not shown again.
          </Notice>
          <Copyable text={token} />
        </div>
      ))}
      <Form write={make} read={read} submit="Make a token" then="clear" draft="token">
        <Field label="Token name">
          <input name="name" required maxLength={64} placeholder="laptop" autoComplete="off" />
        </Field>
        <div className="fields">
          <Choice label="Access" name="access" value="write" labels={ACCESS} />
          <Choice label="Expires" name="expiresInDays" value="90" labels={LIFETIMES} />
        </div>
      </Form>
    </Card>
  );
}

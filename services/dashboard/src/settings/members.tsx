import { useQuery } from '@tanstack/react-query';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import { useMembers } from '../api/reads.ts';
import type { Member } from '../api/resources.ts';
import { session, useAccount } from '../api/session.ts';
import { Card } from '../controls/card.tsx';
import { ConfirmButton } from '../controls/dialog.tsx';
import { Field, Form, Options } from '../controls/form.tsx';
import { Badge, Failure, Loaded } from '../controls/states.tsx';
import { useCurrentProject } from '../project/current.ts';

const ROLES = { member: 'Member', viewer: 'Viewer' };
const MEMBER = '/api/projects/{id}/members/{member}';

function useSetMember() {
  const { id } = useCurrentProject();
  return useWrite(({ member, role }: { member: string; role: string }) =>
    result(api.PUT(MEMBER, { ...at({ id, member }), body: { role: role as keyof typeof ROLES } })),
  );
}

function Row({ member: { account: member, role, name, email } }: { member: Member }) {
  const { id } = useCurrentProject();
  const set = useSetMember();
  const me = useAccount();
  const who = name ?? email ?? (member === me.id ? 'You' : member);
  return (
    <li className="row wrap">
      <span className="grow">
        {who} {name && <small className="block clip">{email}</small>}
      </span>
      {role === 'owner' ? (
        <Badge>Owner</Badge>
      ) : (
        <>
          <select
            aria-label={`Role of ${who}`}
            value={set.isPending ? set.variables.role : role}
            onChange={({ target }) => set.mutate({ member, role: target.value })}
          >
            <Options labels={ROLES} />
          </select>
          <ConfirmButton
            label="Remove"
            title={`Remove ${who}?`}
            act={() => result(api.DELETE(MEMBER, at({ id, member })))}
          >
            They lose sight of this project at once.
          </ConfirmButton>
        </>
      )}
      <Failure error={set.error} />
    </li>
  );
}

export function Members() {
  const add = useSetMember();
  const alone = useQuery(session).data?.provider === null;
  return (
    <Card title="Members" about="Members talk, answer and approve. Viewers only read.">
      <Loaded query={useMembers(useCurrentProject().id)}>
        {({ items }) => (
          <ul className="rows">
            {items.map((member) => (
              <Row key={member.account} member={member} />
            ))}
          </ul>
        )}
      </Loaded>
      <Form
        write={add}
        read={(field) => ({ member: field('email'), role: field('role') })}
        submit="Add member"
        then="clear"
      >
        <div className="fields">
          <Field
            label="Email address"
            hint={alone && 'Others can sign in once BLOOM_OIDC_ISSUER is set.'}
          >
            <input name="email" type="email" required autoComplete="off" />
          </Field>
          <Field label="Role">
            <select name="role">
              <Options labels={ROLES} />
            </select>
          </Field>
        </div>
      </Form>
    </Card>
  );
}

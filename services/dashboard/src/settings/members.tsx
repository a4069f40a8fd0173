import { useQuery } from '@tanstack/react-query';
import { useWrite } from '../api/cache.ts';
import { api, at, removal, result } from '../api/client.ts';
import { useMembers } from '../api/reads.ts';
import type { Member } from '../api/resources.ts';
import { session, useAccount } from '../api/session.ts';
import { Card } from '../controls/card.tsx';
import { ConfirmButton } from '../controls/dialog.tsx';
import { Choice, Field, Form, Options } from '../controls/form.tsx';
import { Badge, Failure, Loaded, Notice } from '../controls/states.tsx';
import { inWords } from '../controls/wording.ts';
import { useCurrentProject, useRights } from '../project/current.ts';

const ROLES = { member: 'Member', viewer: 'Viewer' };
const MEMBER = '/api/projects/{id}/members/{member}';

function useSetMember() {
  const { id } = useCurrentProject();
  return useWrite(({ member, role }: { member: string; role: string }) =>
    result(api.PUT(MEMBER, { ...at({ id, member }), body: { role: role as keyof typeof ROLES } })),
  );
}

function Row({
  member: { account: member, role, name, email },
  mayManage,
}: {
  member: Member;
  mayManage: boolean;
}) {
  const { id } = useCurrentProject();
  const set = useSetMember();
  const me = useAccount();
  // Every account but the operator's has an address.
  const who = name ?? email ?? (member === me.id ? 'You' : 'The operator');
  return (
    <li className="row wrap">
      <span className="grow">
        {who} {name && <small className="block clip">{email}</small>}
      </span>
      {role === 'owner' || !mayManage ? (
        <Badge>{inWords(role)}</Badge>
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
            act={() => removal(api.DELETE(MEMBER, at({ id, member })))}
          >
            They lose this project at once, in open pages, scripts and chats too. What they wrote
            and answered stays.
          </ConfirmButton>
        </>
      )}
      <Failure error={set.error} />
    </li>
  );
}

function Adding() {
  const { id } = useCurrentProject();
  const add = useSetMember();
  if (useQuery(session).data?.provider === null) {
    return <Notice>Nobody else can sign in to this Bloom, as it has no sign-in provider.</Notice>;
  }
  return (
    <Form
      write={add}
      read={(field) => ({ member: field('email'), role: field('role') })}
      submit="Add member"
      then="clear"
      draft={`member.${id}`}
    >
      <div className="fields">
        <Field label="Email address">
          <input name="email" type="email" required autoComplete="off" />
        </Field>
        <Choice label="Role" name="role" value="member" labels={ROLES} />
      </div>
    </Form>
  );
}

export function Members() {
  const project = useCurrentProject();
  const { mayManage } = useRights(project);
  return (
    <Card title="Members" about="Members talk, answer and approve. Viewers only read.">
      <Loaded query={useMembers(project.id)}>
        {({ items }) => (
          <ul className="rows">
            {items.map((member) => (
              <Row key={member.account} member={member} mayManage={mayManage} />
            ))}
          </ul>
        )}
      </Loaded>
      {mayManage && <Adding />}
    </Card>
  );
}

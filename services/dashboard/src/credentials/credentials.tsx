import { useQuery } from '@tanstack/react-query';
import { KeyRound, Lock } from 'lucide-react';
import { useId } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { Credential } from '../api/resources.ts';
import { Card, Page } from '../controls/card.tsx';
import { ConfirmButton } from '../controls/dialog.tsx';
import { Field, Form } from '../controls/form.tsx';
import { Badge, Empty, Loaded } from '../controls/states.tsx';
import { Time } from '../controls/time.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { TopBar } from '../shell/top-bar.tsx';

interface Store {
  scope: Credential['scope'];
  key: string;
  about: string;
  list: () => Promise<{ items: Credential[] }>;
  set: (name: string, value: string) => Promise<unknown>;
  remove: (name: string) => Promise<unknown>;
}

const accountStore: Store = {
  scope: 'account',
  key: 'account',
  about: 'All your projects use these, unless they have their own.',
  list: () => result(api.GET('/api/credentials')),
  set: (name, value) =>
    result(api.PUT('/api/credentials/{name}', { ...at({ name }), body: { value } })),
  remove: (name) => result(api.DELETE('/api/credentials/{name}', at({ name }))),
};

const projectStore = (id: string): Store => ({
  scope: 'project',
  key: id,
  about: 'One that is stored here overrides your account’s, for this project alone.',
  list: () => result(api.GET('/api/projects/{id}/credentials', at({ id }))),
  set: (name, value) =>
    result(
      api.PUT('/api/projects/{id}/credentials/{name}', { ...at({ id, name }), body: { value } }),
    ),
  remove: (name) => result(api.DELETE('/api/projects/{id}/credentials/{name}', at({ id, name }))),
});

const USES: Record<Credential['use'], string> = {
  github: 'For GitHub',
  model: 'For the model',
  agents: 'For agents',
};

function Row({ credential, store }: { credential: Credential; store: Store }) {
  const { name, scope, use, updatedAt } = credential;
  return (
    <li className="row">
      <span className="grow">
        <code>{name}</code>
        <small className="block">
          {USES[use]} · stored <Time at={updatedAt} />
        </small>
      </span>
      {scope === store.scope ? (
        <ConfirmButton label="Remove" title={`Remove ${name}?`} act={() => store.remove(name)}>
          Its value cannot be brought back.
        </ConfirmButton>
      ) : (
        <Badge>From your account</Badge>
      )}
    </li>
  );
}

function Credentials({ store }: { store: Store }) {
  const stored = useQuery({ queryKey: ['credentials', store.key], queryFn: store.list });
  const save = useWrite(([name, value]: [string, string]) => store.set(name, value));
  const suggestions = useId();
  return (
    <Page narrow>
      <Card title="Stored credentials" about={store.about}>
        <Loaded query={stored}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty icon={KeyRound} title="None is stored">
                Add a model key, a GitHub token, or a variable that agents need.
              </Empty>
            ) : (
              <ul className="rows">
                {items.map((each) => (
                  <Row key={`${each.scope} ${each.name}`} credential={each} store={store} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
      <Card title="Add or replace" about="The value is encrypted, and is never shown again.">
        <Form
          write={save}
          read={(field): [string, string] => [field('name'), field('value')]}
          submit="Store"
          then="clear"
        >
          <div className="fields">
            <Field label="Name">
              <input
                name="name"
                required
                list={suggestions}
                placeholder="ANTHROPIC_API_KEY"
                autoComplete="off"
                spellCheck={false}
              />
            </Field>
            <Field label="Value">
              {/* A password field would drop the line breaks of a pasted key. */}
              <textarea name="value" className="secret" required rows={1} spellCheck={false} />
            </Field>
          </div>
          <datalist id={suggestions}>
            <option value="ANTHROPIC_API_KEY" />
            <option value="GITHUB_TOKEN" />
          </datalist>
        </Form>
      </Card>
    </Page>
  );
}

export function CredentialsPage() {
  return (
    <>
      <TopBar title="Credentials" />
      <Credentials store={accountStore} />
    </>
  );
}

export function CredentialsTab() {
  const project = useCurrentProject();
  if (useRights(project).mayManage) return <Credentials store={projectStore(project.id)} />;
  return <Empty icon={Lock} title="Only the project’s owner sees its credentials" />;
}

import { useQuery } from '@tanstack/react-query';
import { KeyRound, Lock } from 'lucide-react';
import { useId, useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, at, removal, result } from '../api/client.ts';
import type { Credential } from '../api/resources.ts';
import { Card, Page } from '../controls/card.tsx';
import { ConfirmButton, Dialog } from '../controls/dialog.tsx';
import { Field, Form } from '../controls/form.tsx';
import { keep, readKept } from '../controls/kept.ts';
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
  remove: (name) => removal(api.DELETE('/api/credentials/{name}', at({ name }))),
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
  remove: (name) => removal(api.DELETE('/api/projects/{id}/credentials/{name}', at({ id, name }))),
});

const USES: Record<Credential['use'], string> = {
  github: 'For GitHub',
  model: 'For the model',
  agents: 'For agents',
};

const USERS: Record<Credential['use'], string> = {
  github: 'Pushes, issues and pull requests',
  model: 'Model calls',
  agents: 'Agents, setup and verify',
};

const dependentsOf = ({ use, scope }: Credential) =>
  `${USERS[use]} use it, in ${scope === 'project' ? 'this project' : 'each of your projects that has none of its own'}.`;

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
          {dependentsOf(credential)} Its value cannot be brought back.
        </ConfirmButton>
      ) : (
        <Badge>From your account</Badge>
      )}
    </li>
  );
}

const VARIABLE = '[A-Z][A-Z0-9_]*';

function Storing({ store, held }: { store: Store; held: Credential[] }) {
  const draft = `credential-name.${store.key}`;
  const [name, setName] = useState(() => readKept<string>(draft) ?? '');
  const [value, setValue] = useState('');
  const [asking, setAsking] = useState(false);
  const suggestions = useId();
  const replaced = held.find((each) => each.name === name && each.scope === store.scope);

  function typeName(text: string) {
    setName(text);
    // What is no name may be a value that was pasted into the wrong field.
    keep(draft, new RegExp(`^${VARIABLE}$`).test(text) ? text : undefined);
  }
  async function send() {
    await store.set(name, value);
    setAsking(false);
    typeName('');
    setValue('');
  }
  const save = useWrite(async () => (replaced ? setAsking(true) : send()));
  const replace = useWrite(send);

  return (
    <Card title="Add or replace" about="The value is encrypted, and is never shown again.">
      <Form write={save} read={() => undefined} submit={replaced ? 'Replace' : 'Store'}>
        <div className="fields">
          <Field label="Name">
            <input
              name="name"
              required
              pattern={VARIABLE}
              title="Capitals, digits and _, as in NPM_TOKEN"
              list={suggestions}
              placeholder="ANTHROPIC_API_KEY"
              autoComplete="off"
              spellCheck={false}
              value={name}
              onChange={({ target }) => typeName(target.value.trim())}
            />
          </Field>
          <Field label="Value">
            {/* A password field would drop the line breaks of a pasted key. */}
            <textarea
              name="value"
              className="secret"
              required
              rows={1}
              autoComplete="off"
              spellCheck={false}
              value={value}
              onChange={({ target }) => setValue(target.value)}
            />
          </Field>
        </div>
        <datalist id={suggestions}>
          <option value="ANTHROPIC_API_KEY" />
          <option value="GITHUB_TOKEN" />
        </datalist>
      </Form>
      {asking && replaced && (
        <Dialog title={`Replace ${name}?`} onClose={() => setAsking(false)}>
          <Form write={replace} read={() => undefined} submit="Replace" danger>
            <p>{dependentsOf(replaced)} The old value cannot be brought back.</p>
          </Form>
        </Dialog>
      )}
    </Card>
  );
}

/** Storing one leaves no event, so the list is read again when its tab is come back to. */
const useCredentials = ({ key, list }: Store) =>
  useQuery({ queryKey: ['credentials', key], queryFn: list, refetchOnWindowFocus: 'always' });

export const useProjectCredentials = (id: string) => useCredentials(projectStore(id));

function Credentials({ store }: { store: Store }) {
  const stored = useCredentials(store);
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
      {/* Without the list, it could not ask before it replaces one. */}
      {stored.data && <Storing store={store} held={stored.data.items} />}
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

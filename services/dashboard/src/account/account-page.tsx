import { useMutation } from '@tanstack/react-query';
import { use } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, result } from '../api/client.ts';
import { useAccount } from '../api/session.ts';
import { Card, Page } from '../controls/card.tsx';
import { Field, Form } from '../controls/form.tsx';
import { forgetAllKept } from '../controls/kept.ts';
import { Failure } from '../controls/states.tsx';
import { ShellActions, TopBar } from '../shell/top-bar.tsx';
import { ChatLinks } from './chat-links.tsx';
import { Mcp } from './mcp.tsx';
import { Tokens } from './tokens.tsx';

function Profile() {
  const { name, email, githubLogin, operator } = useAccount();
  const save = useWrite((login: string) =>
    result(api.PATCH('/api/me', { body: { githubLogin: login || null } })),
  );
  const about = [email, operator && 'You run this Bloom.'].filter(Boolean).join(' · ');
  return (
    <Card title={name ?? 'Profile'} about={about}>
      <Form write={save} read={(field) => field('login')} submit="Save" then="confirm">
        <Field label="GitHub login" hint="Shown to the other members of your projects.">
          <input name="login" defaultValue={githubLogin ?? ''} autoCapitalize="none" />
        </Field>
      </Form>
    </Card>
  );
}

function SignOut() {
  const { holdLive } = use(ShellActions);
  const signOut = useMutation({
    onMutate: () => holdLive(true),
    onError: () => holdLive(false),
    mutationFn: (everywhere: boolean) =>
      result(api.POST('/api/sign-out', { body: { everywhere } })),
    // A fresh page keeps nothing of this account in memory.
    onSuccess() {
      forgetAllKept();
      location.assign('/');
    },
  });
  return (
    <Card title="Sessions">
      <div className="row wrap">
        <button onClick={() => signOut.mutate(false)}>Sign out</button>
        <button onClick={() => signOut.mutate(true)}>Sign out everywhere</button>
      </div>
      <Failure error={signOut.error} />
    </Card>
  );
}

export function AccountPage() {
  return (
    <>
      <TopBar title="Account" />
      <Page narrow>
        <Profile />
        <ChatLinks />
        <Tokens />
        <Mcp />
        <SignOut />
      </Page>
    </>
  );
}

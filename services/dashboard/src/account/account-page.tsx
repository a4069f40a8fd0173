import { useMutation } from '@tanstack/react-query';
import { use } from 'react';
import { refresh, useWrite } from '../api/cache.ts';
import { api, result } from '../api/client.ts';
import { useAccount } from '../api/session.ts';
import { Card, Page } from '../controls/card.tsx';
import { ConfirmButton } from '../controls/dialog.tsx';
import { Field, Form } from '../controls/form.tsx';
import { forgetAllKept, useKept } from '../controls/kept.ts';
import { Failure } from '../controls/states.tsx';
import { ShellActions, TopBar } from '../shell/top-bar.tsx';
import { ChatLinks } from './chat-links.tsx';
import { Mcp } from './mcp.tsx';
import { Tokens } from './tokens.tsx';

function Profile() {
  const { name, email, githubLogin, operator } = useAccount();
  const [typed, setTyped] = useKept<string | null>('github-login', null);
  const saved = githubLogin ?? '';
  const save = useWrite(async (login: string) => {
    await result(api.PATCH('/api/me', { body: { githubLogin: login || null } }));
    await refresh(([kind]) => kind === 'session');
    setTyped(null);
  });
  const about = [email, operator && 'You run this Bloom.'].filter(Boolean).join(' · ');
  return (
    <Card title={name ?? 'Profile'} about={about}>
      <Form
        write={save}
        read={(field) => field('githubLogin')}
        submit="Save"
        then="confirm"
        disabled={(typed ?? saved).trim() === saved}
      >
        <Field label="GitHub login" hint="Shown to the other members of your projects.">
          <input
            name="githubLogin"
            value={typed ?? saved}
            onChange={({ target }) => setTyped(target.value)}
            autoCapitalize="none"
          />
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
      // It stays under way until the page has gone, so that nothing is read without a session.
      return new Promise(() => undefined);
    },
  });
  return (
    <Card title="Sessions">
      <div className="row wrap">
        <button aria-busy={signOut.isPending} onClick={() => signOut.mutate(false)}>
          Sign out
        </button>
        <ConfirmButton
          label="Sign out everywhere"
          title="Sign out everywhere?"
          act={() => signOut.mutateAsync(true)}
        >
          Every browser that is signed in to your account is signed out, this one too. API tokens,
          MCP clients and linked chats go on working.
        </ConfirmButton>
      </div>
      <Failure error={signOut.variables ? null : signOut.error} />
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

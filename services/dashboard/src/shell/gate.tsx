import { useQuery } from '@tanstack/react-query';
import { Navigate, useLocation } from 'react-router';
import { CurrentAccount, session } from '../api/session.ts';
import { Loaded } from '../controls/states.tsx';
import { Shell } from './shell.tsx';
import { SignIn } from './sign-in.tsx';

/** Signing in happens in place, so a link that was followed is where it ends. */
export function Gate() {
  const query = useQuery(session);
  const { pathname } = useLocation();
  const account = query.data?.account;
  if (!account) {
    return (
      <main className="door">
        <Loaded query={query}>{({ provider }) => <SignIn provider={provider} />}</Loaded>
      </main>
    );
  }
  if (pathname === '/sign-in') return <Navigate to="/" replace />;
  return (
    <CurrentAccount value={account}>
      <Shell />
    </CurrentAccount>
  );
}

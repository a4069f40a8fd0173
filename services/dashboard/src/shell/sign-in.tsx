import { useLocation } from 'react-router';
import { useParameter } from '../controls/address.ts';
import { Notice } from '../controls/states.tsx';
import logo from './logo.svg';

const FAILED = 'Signing in did not work. Try again; Bloom’s log has the cause.';
const ERRORS = new Map([
  [
    'not_allowed',
    'That address is not on this Bloom’s allow-list. Ask whoever runs it to add you.',
  ],
  ['unverified', 'Your provider has not verified that address.'],
  ['expired', 'That sign-in link has expired, or has been used.'],
  ['no_provider', 'This Bloom has no sign-in provider.'],
]);

export function SignIn({ provider }: { provider: string | null }) {
  const { pathname, search } = useLocation();
  const [error] = useParameter('error');
  const next = pathname === '/sign-in' ? '/' : pathname + search;
  return (
    <div className="welcome">
      <title>Sign in · Bloom</title>
      <img src={logo} alt="" width={52} height={52} />
      <h1>Sign in to Bloom</h1>
      <p className="muted">Your Product Owner and its team of coding agents.</p>
      {error && <Notice tone="bad">{ERRORS.get(error) ?? FAILED}</Notice>}
      {provider ? (
        <a className="button primary" href={`/auth/sign-in?${new URLSearchParams({ next })}`}>
          Continue with {provider}
        </a>
      ) : (
        <>
          <p>On the machine that runs Bloom, this gives a link that signs you in:</p>
          <pre className="output">bloom open</pre>
        </>
      )}
    </div>
  );
}

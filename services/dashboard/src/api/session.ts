import { queryOptions } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { api, noteCsrfToken, result } from './client.ts';
import type { Account } from './resources.ts';

/** Who is signed in, if anyone, and how to sign in. */
export const session = queryOptions({
  queryKey: ['session'],
  async queryFn() {
    const { provider, signedIn } = await result(api.GET('/api/sign-in'));
    const account = signedIn ? await result(api.GET('/api/me')) : null;
    noteCsrfToken(account?.csrfToken ?? '');
    return { provider, account };
  },
  refetchOnWindowFocus: 'always',
});

export const CurrentAccount = createContext<Account | null>(null);

export function useAccount(): Account {
  const account = use(CurrentAccount);
  if (!account) throw new Error('This belongs behind the sign-in.');
  return account;
}

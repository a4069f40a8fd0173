import { useMembers } from '../api/reads.ts';
import { useAccount } from '../api/session.ts';
import { useCurrentProject } from '../project/current.ts';

/** Gives an account's name for the middle of a sentence, or `otherwise` for one that has left. */
export function usePeople() {
  const me = useAccount().id;
  const members = useMembers(useCurrentProject().id).data?.items;
  return (account: string, otherwise: string) => {
    if (account === me) return 'you';
    const member = members?.find((each) => each.account === account);
    return member?.name ?? member?.email ?? (member?.role === 'owner' ? 'the owner' : otherwise);
  };
}

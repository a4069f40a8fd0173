import type { HostInput, HostResult } from '@bloom/contracts';
import type { Host } from '../host.ts';

export async function findPulls(
  host: Host,
  { project, name, branches }: HostInput<'FindPulls'>,
): Promise<HostResult<'FindPulls'>> {
  const repo = (await host.gitHub(project)).repo(name);
  return Promise.all(
    branches.map(async ({ branch, offered }) => {
      const number = (await repo.findPullRequest(branch)) ?? offered;
      if (number === null) return null;
      const { url, state, draft, checks } = await repo.readPullRequest(number);
      return {
        number,
        url,
        state,
        draft,
        checks: checks.map(({ name, state }) => ({ name, state })),
      };
    }),
  );
}

import { expect, it } from 'vitest';
import { shop } from './fixtures/shop.ts';

it('tells a failure of the code from one that was cancelled, or that the base has too', async () => {
  const { repo, bloom, offer, ada } = await shop();
  const { number, sha } = await offer();
  ada.reportCheck(repo.head(), 'audit', 'failure');
  ada.reportCheck(repo.head(), 'test', 'success');
  for (const name of ['audit', 'test']) ada.reportCheck(sha, name, 'failure');
  ada.reportCheck(sha, 'build', 'cancelled');

  const { checks } = await bloom.readPullRequest(number);
  expect(checks.map(({ name, cause }) => [name, cause])).toEqual([
    ['audit', 'base'],
    ['test', undefined],
    ['build', 'cancelled'],
  ]);
});

it('names the commits that a rule on signatures bars', async () => {
  const { repo, bloom, offer } = await shop();
  const { sha } = await offer();
  const checks = async () => (await bloom.readState({ signatures: true })).open[0].checks;
  repo.protect('main', { approvals: 1 });
  expect(await checks()).toEqual([]);
  repo.protect('main', { signatures: true });
  expect(await checks()).toMatchObject([
    {
      state: 'failed',
      cause: 'rule',
      output: expect.stringContaining(`${sha.slice(0, 8)} (unsigned)`),
    },
  ]);
});

it('takes a CLA that is not signed for a failure, though its status stays pending', async () => {
  const { bloom, offer, ada } = await shop();
  const { number, sha } = await offer();
  ada.reportStatus(
    sha,
    'license/cla',
    'pending',
    'Contributor License Agreement is not signed yet.',
  );
  ada.reportStatus(sha, 'deploy', 'pending', 'Building');

  const { checks } = await bloom.readPullRequest(number);
  expect(Object.fromEntries(checks.map(({ name, state }) => [name, state]))).toEqual({
    'license/cla': 'failed',
    deploy: 'pending',
  });
});

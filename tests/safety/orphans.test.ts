import { describeWith, startBloom } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { servers } from '../../libs/sandbox/src/fixtures/servers.ts';
import { attemptsOf, eventually, makePlan, timeout } from './fixtures/plan.ts';

/** Bloom with one slot, and an agent that holds it with servers running until it is told to go. */
async function startServing(sandbox, others = {}) {
  const bloom = await startBloom({ env: { BLOOM_SANDBOX: sandbox, BLOOM_AGENT_SLOTS: '1' } });
  const { script, living } = servers();
  const does = `echo run >> runs; ${script}; await go`;
  const plan = makePlan(bloom, { tasks: { serve: { does }, ...others } });
  const project = await plan.start();
  const serving = () => eventually(living).toHaveLength(3);
  await serving();
  return { bloom, plan, project, living, serving };
}

function stories(sandbox) {
  it(
    'an agent starts a server, and then is paused, stopped with Bloom, and cancelled',
    async () => {
      const { bloom, plan, project, living, serving } = await startServing(sandbox);
      await bloom.ok(['pause', project]);
      await eventually(living).toEqual([]);
      await bloom.ok(['resume', project]);
      await serving();

      await bloom.ok(['down']);
      expect(living()).toEqual([]);
      await bloom.ok(['up', '--detach']);
      await serving();

      const cancelled = await plan.command('cancel', 'serve');
      await eventually(living).toEqual([]);
      expect(cancelled).toMatchObject({ status: 'cancelled', attempts: 1 });
    },
    timeout,
  );

  it(
    'the runner dies holding the only slot, and a server',
    async () => {
      const next = { does: 'touch next', keys: { depends_on: 'serve' } };
      const { bloom, plan, living, serving } = await startServing(sandbox, { next });
      const first = living();
      process.kill(bloom.server().pid, 'SIGKILL');
      // Only bubblewrap's programs die with the runner.
      if (sandbox === 'required' && process.platform === 'linux')
        await eventually(living).toEqual([]);
      await bloom.ok(['up', '--detach']);
      expect(living().filter((pid) => first.includes(pid))).toEqual([]);

      await serving();
      plan.signal('go');
      expect(attemptsOf(await plan.run())).toEqual({ serve: 1, next: 1 });
      expect(plan.repo.read('runs')).toBe('run\nrun\n');
      expect(living()).toEqual([]);
    },
    timeout,
  );
}

describeWith('sandbox', 'Orphans, in the sandbox', () => stories('required'));

describe('Orphans, with no sandbox', () => {
  stories('off');

  it(
    'the runner is killed, and `bloom down` follows',
    async () => {
      const { bloom, living } = await startServing('off');
      process.kill(bloom.server().pid, 'SIGKILL');
      await bloom.ok(['down']);
      expect(living()).toEqual([]);
    },
    timeout,
  );
});

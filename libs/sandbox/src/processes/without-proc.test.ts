import { once } from 'node:events';
import { describeWith, scratchFolder } from '@bloom/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { servers } from '../fixtures/servers.ts';
import { ProcessTree } from './trees.ts';

const calls = vi.hoisted(() => ({ blocking: [], listings: [] }));

vi.mock('node:child_process', async (original) => {
  const real = await original();
  const noting =
    (list, run) =>
    (program, args, ...rest) => {
      if (program === '/bin/ps' && (list === calls.blocking || args.includes('-A')))
        list.push(args);
      return run(program, args, ...rest);
    };
  const spawnSync = noting(calls.blocking, real.spawnSync);
  return { ...real, spawnSync, execFile: noting(calls.listings, real.execFile) };
});

// As on a Mac, whatever this machine is.
vi.mock('./table.ts', async (original) => {
  const real = await original();
  return { ...real, processTable: real.psTable() };
});

function startTree(script) {
  const options = { cwd: '/', env: { PATH: process.env.PATH }, extraPipes: 0, wrapped: false };
  const tree = new ProcessTree(scratchFolder(), ['sh', '-c', script], options);
  onTestFinished(() => tree.end());
  return tree;
}

describeWith('ps', 'where there is no /proc', () => {
  it('looks for what a command has left with one ps, and blocks on none', async () => {
    const tree = startTree('true');
    await once(tree.child, 'exit');
    await tree.end();
    expect([calls.blocking.length, calls.listings.length]).toEqual([0, 1]);
  });

  it('ends a child, a daemon, and a child with no environment', async () => {
    const { script, living, started } = servers();
    const tree = startTree(`${script}; wait`);
    await started();
    await tree.end();
    expect(living()).toEqual([]);
    expect(calls.blocking).toHaveLength(0);
  });
});

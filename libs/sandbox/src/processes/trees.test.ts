import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, scratchFolder } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { servers } from '../fixtures/servers.ts';
import { endProcess, identify, isRunning } from './identity.ts';
import { MARK_VARIABLE, membersOf } from './members.ts';
import { processTable, psTable } from './table.ts';
import { endRecordedTrees, ProcessTree } from './trees.ts';

function startTree(records, script, env = {}) {
  const options = { cwd: '/', env: { PATH: process.env.PATH, ...env }, extraPipes: 0 };
  const tree = new ProcessTree(records, ['sh', '-c', script], { ...options, wrapped: false });
  onTestFinished(() => tree.end());
  return tree;
}

function startStranger(env = {}) {
  const child = spawn('sleep', ['600'], { detached: true, env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill('SIGKILL'));
  return identify(child.pid);
}

it('ends a recorded tree, and not the same programs in another', async () => {
  const [records, { script, living, started }] = [scratchFolder(), servers()];
  startTree(scratchFolder(), `${script}; wait`);
  await started();
  const others = living();
  startTree(records, `${script}; wait`);
  await expect.poll(living).toHaveLength(6);

  await endRecordedTrees(records);
  expect(living()).toEqual(others);
  expect(readdirSync(records)).toEqual([]);
});

it('spares a stranger that has been given a recorded pid, and drops a torn record', async () => {
  const records = scratchFolder();
  const stranger = startStranger();
  const [mark, root] = [randomUUID(), { pid: stranger.pid, startedAt: 'long ago', order: 0 }];
  writeFileSync(join(records, `${mark}.json`), JSON.stringify({ mark, root, wrapped: false }));
  writeFileSync(join(records, 'torn.json'), '{"mark');

  await endRecordedTrees(records);
  await endProcess(root);
  expect(isRunning(stranger)).toBe(true);
  expect(readdirSync(records)).toEqual([]);

  await endProcess(stranger);
  expect(isRunning(stranger)).toBe(false);
});

it('finds a process whose starter died before it could write the pid down', async () => {
  const [records, mark] = [scratchFolder(), randomUUID()];
  const orphan = startStranger({ [MARK_VARIABLE]: mark });
  writeFileSync(
    join(records, `${mark}.json`),
    JSON.stringify({ mark, root: null, wrapped: false }),
  );
  await endRecordedTrees(records);
  expect(isRunning(orphan)).toBe(false);
});

describeWith('ps', 'where there is no /proc', () => {
  it('finds the same tree through ps', async () => {
    const { script, living, started } = servers();
    const records = scratchFolder();
    const { pid } = startTree(records, `${script}; wait`).child;
    await started();
    const table = psTable();
    const mark = readdirSync(records)[0].replace('.json', '');
    const among = membersOf(table, { mark, root: await table.find(pid), wrapped: false });
    const members = among(await table.all({ withEnvironments: true }));
    expect(members.map((member) => member.pid).sort()).toEqual([pid, ...living()].sort());
    const pids = [...living(), pid];
    expect(await table.commandsOf(pids)).toEqual(await processTable.commandsOf(pids));
    expect(table.findNow(pid)).toEqual(await table.find(pid));
  });
});

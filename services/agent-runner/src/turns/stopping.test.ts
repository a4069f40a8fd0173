import { once } from 'node:events';
import { describeWith } from '@bloom/testing';
import { describe, expect, it, vi } from 'vitest';
import { servers } from '../../../../libs/sandbox/src/fixtures/servers.ts';
import { appears, startRunner, withAndWithoutSandbox } from '../fixtures/runner.ts';

const { scripted } = vi.hoisted(() => ({ scripted: { work: undefined } }));

// No real program shows what the runner tells an engineer, so some tests bring their own.
vi.mock('@bloom/agents', async (original) => {
  const agents = await original();
  const engineerFor = (program, env) =>
    program.kind === 'acp'
      ? { problem: async () => null, work: scripted.work }
      : agents.engineerFor(program, env);
  return { ...agents, engineerFor };
});

withAndWithoutSandbox("an agent's processes", (sandbox) => {
  it('end with its turn, when it is cancelled, and when the runner stops', async () => {
    const runner = await startRunner({ sandbox });
    const workspace = await runner.cut();
    const { script, living, started } = servers();

    expect((await workspace.turn(`${script}; echo left`)).summary).toBe('left');
    expect(living()).toEqual([]);

    const cancelled = workspace.turn(`${script}; echo kept > edit; sleep 600`);
    await started();
    await appears(workspace, 'edit');
    await cancelled.cancel();
    await expect.poll(living).toEqual([]);
    expect(workspace.read('edit')).toBe('kept\n');

    void workspace.turn(`${script}; sleep 600`);
    await started();
    await runner.stop();
    expect(living()).toEqual([]);
  });
});

describeWith('sandbox', 'an engineer', () => {
  it.each([
    ['owner', true],
    ['guest', false],
  ])("of the %s's project is shown the operator's home: %s", async (account, isShown) => {
    const runner = await startRunner();
    await runner.belongsTo(account);
    const workspace = await runner.cut();
    let given;
    scripted.work = async (turn) => ((given = turn), { outcome: 'finished', summary: '' });
    await workspace.turn({ name: 'scripted', program: { kind: 'acp', argv: ['unused'] } });
    expect(given.operatorsHome).toBe(isShown ? process.env.HOME : undefined);
  });
});

describe('a turn', () => {
  it('keeps the blocks that its agent gave on the way, unless it gives them again', async () => {
    const block = (label, text) => `\`\`\`${label}\n${text}\n\`\`\``;
    const last = `It passed.\n${block('summary', 'Late.')}`;
    scripted.work = async ({ say }) => {
      say({ kind: 'text', text: `${block('summary', 'Early.')}\n${block('caveats', 'Slow.')}` });
      return { outcome: 'finished', summary: last };
    };
    const workspace = await (await startRunner()).cut();
    const agent = { name: 'scripted', program: { kind: 'acp', argv: ['unused'] } };
    expect((await workspace.turn(agent)).summary).toBe(`${last}\n\n${block('caveats', 'Slow.')}`);
  });

  it.each([
    [
      "a workspace's tool waits for the owner",
      ({ say }) => {
        say({ kind: 'tool_call', tool: 'mcp__bloom_workspace__browser_go', call: 'a', text: '{}' });
        return () => say({ kind: 'tool_result', call: 'a', text: 'Allowed.' });
      },
    ],
    [
      'its agent waits for a slow command',
      ({ excuseSilence }) => (excuseSilence(() => true), () => excuseSilence(() => false)),
    ],
  ])('is not stalled while %s, but is afterwards', async (_, beginWaiting) => {
    const workspace = await (await startRunner()).cut();
    const limitMs = 1500;
    let outlasted = false;
    scripted.work = async (turn) => {
      const { signal } = turn;
      const endWaiting = beginWaiting(turn);
      await once(AbortSignal.timeout(limitMs * 2), 'abort');
      outlasted = !signal.aborted;
      endWaiting();
      await once(signal, 'abort');
      signal.throwIfAborted();
    };
    const agent = { name: 'scripted', program: { kind: 'acp', argv: ['unused'] } };
    const result = await workspace.turn(agent, { stallMinutes: limitMs / 60_000 });
    expect(outlasted).toBe(true);
    expect(result.summary).toContain('stalled');
  });

  it('fails at its time limit however much the agent says, and keeps its work', async () => {
    const workspace = await (await startRunner()).cut();
    const busy = 'touch edit; while :; do echo busy; sleep 0.1; done';
    const result = await workspace.turn(busy, { timeoutMinutes: 0.05 });
    expect(result).toMatchObject({
      outcome: 'failed',
      summary: 'The agent ran past its time limit of 0.05 minutes, and was stopped.',
    });
    expect(await workspace.handIn(result)).toEqual(['edit']);
  });

  it('fails when the agent stalls', async () => {
    const workspace = await (await startRunner()).cut();
    expect(await workspace.turn('sleep 600', { stallMinutes: 0.01 })).toMatchObject({
      outcome: 'failed',
      summary: 'The agent stalled, with no sign of life for 0.01 minutes, and was stopped.',
    });
  });

  it('ends the older turn in its workspace before it starts', async () => {
    const workspace = await (await startRunner()).cut();
    const older = workspace.turn(
      // Its children get the signal too, perhaps first, so the trap needs none and outlasts them.
      'trap ": > ended; exit" TERM; : > began; while :; do sleep 600 & wait; done',
    );
    const refused = expect(older).rejects.toThrow('A newer job took over this workspace.');
    await appears(workspace, 'began');
    expect((await workspace.turn('ls ended', { attempt: 2 })).summary).toBe('ended');
    await refused;
  });

  it('resumes after a restart with its edits and its session, which no other agent gets', async () => {
    const runner = await startRunner();
    const workspace = await runner.cut();
    const told = [];
    scripted.work = async ({
      session,
      sessionUsd,
      interrupted,
      attempt,
      rememberSession,
      launch,
      signal,
    }) => {
      told.push({ session, sessionUsd, interrupted, attempt });
      if (told.length > 1) return { outcome: 'finished', summary: 'Done' };
      rememberSession('session-1', 0.25);
      launch({ argv: ['touch', 'edit'] });
      return new Promise((_resolve, reject) => signal.addEventListener('abort', reject));
    };
    const agent = { name: 'one', program: { kind: 'acp', argv: ['scripted'] } };

    const turn = workspace.turn(agent);
    await appears(workspace, 'edit');
    await runner.stop();
    await runner.start();
    expect(await turn).toMatchObject({ outcome: 'finished', session: 'session-1' });
    expect(await workspace.handIn(await turn)).toEqual(['edit']);

    await workspace.turn(agent, { attempt: 2 });
    await workspace.turn({ ...agent, name: 'other' }, { attempt: 3 });
    expect(told).toEqual([
      { session: undefined, interrupted: false, attempt: 1 },
      { session: 'session-1', sessionUsd: 0.25, interrupted: true, attempt: 1 },
      { session: 'session-1', sessionUsd: 0.25, interrupted: false, attempt: 2 },
      { session: undefined, interrupted: false, attempt: 3 },
    ]);
  });

  it('spends no attempt on a program that is missing', async () => {
    const workspace = await (await startRunner()).cut();
    const missing = { name: 'x', program: { kind: 'command', argv: ['no-such-agent'] } };
    await expect(workspace.turn(missing)).rejects.toMatchObject({
      failure: { kind: 'setup', message: expect.stringContaining('`no-such-agent` was not found') },
    });
  });
});

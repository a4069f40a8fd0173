import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { aBrief, aWorkspace, failureOf, write } from './fixtures/turn.ts';

const shell = (script, more = {}) => ({ kind: 'command', argv: ['sh', '-c', script], ...more });

describe('a command agent', () => {
  it('reads the whole prompt on stdin at every turn, and exit 0 hands its work in', async () => {
    const agent = aWorkspace();
    const ending = await agent.work(shell('cat > prompt; printf "Wrote it: é"'), { session: 'a' });

    expect(ending).toEqual({ outcome: 'finished', summary: 'Wrote it: é' });
    expect(agent.read('prompt')).toContain('Add an export command.');
    expect(agent.transcript).toEqual([
      { kind: 'prompt', text: agent.read('prompt') },
      { kind: 'output', text: 'Wrote it: é' },
    ]);
  });

  it('fails with its status and its last words, however much it printed', async () => {
    const { outcome, summary } = await aWorkspace().work(shell('seq 50000; echo No luck; exit 3'));
    expect(outcome).toBe('failed');
    expect(summary).toMatch(/^The agent exited with status 3\.\n[\d\n]+\n50000\nNo luck$/);
    expect(summary.length).toBeLessThan(2100);
  });

  it('has no colour codes in its reply', async () => {
    const { summary } = await aWorkspace().work(shell("printf '\\033[32mDone\\033[0m'"));
    expect(summary).toBe('Done');
  });

  it('need not read a prompt that is larger than a pipe', async () => {
    const brief = aBrief({ guidance: 'Be careful.\n'.repeat(50_000) });
    expect((await aWorkspace().work(shell('true'), { brief })).outcome).toBe('finished');
  });

  it('ends its turn although a server that it started holds its output open', async () => {
    const agent = aWorkspace();
    expect((await agent.work(shell('sleep 600 & echo Started'))).summary).toBe('Started');
    expect(await agent.sandbox.commands()).toEqual([]);
  });

  it('gets its arguments as they are, and only the variables that are granted', async () => {
    const agent = aWorkspace({ variables: { GRANTED: 'yes', WITHHELD: 'no' } });
    write(join(agent.cwd, 'agent.sh'), 'echo "$1|$GRANTED|$WITHHELD"');
    const grants = { env: ['GRANTED'], read: [], write: [] };
    const ending = await agent.work({
      kind: 'command',
      argv: ['sh', 'agent.sh', '$HOME *'],
      grants,
    });
    expect(ending.summary).toBe('$HOME *|yes|');
  });

  it('rejects when it is cancelled', async () => {
    const agent = aWorkspace();
    const cancel = new AbortController();
    const work = agent.work(shell('echo Busy; sleep 600'), { signal: cancel.signal });
    await expect.poll(() => agent.said('output')).toEqual(['Busy']);
    cancel.abort(new Error('Cancelled'));
    await expect(work).rejects.toThrow('Cancelled');
  });

  it.each(['no-such-agent', '/no/such/agent', './no-such-agent'])(
    'is a matter of set-up, which spends no attempt, when %s is missing',
    async (name) => {
      const failure = await failureOf(aWorkspace().work({ kind: 'command', argv: [name] }));
      expect(failure).toEqual({ kind: 'setup', message: expect.stringContaining(name) });
    },
  );
});

import { describeWith } from '@bloom/testing';
import { expect, it } from 'vitest';
import { givenPanes } from '../fixtures/panes.ts';
import { startRunner, withAndWithoutSandbox } from '../fixtures/runner.ts';

const main = { kind: 'base', branch: 'main', base: 'main' };
const CROWD = 'for i in $(seq 70); do sleep 600 & done; wait';
const TOO_MANY = 'went past its limit of 60 processes and threads (BLOOM_SANDBOX_PROCESSES)';
const env = { BLOOM_SANDBOX_PROCESSES: '60', BLOOM_SANDBOX_TMP_MB: '4' };

withAndWithoutSandbox('past a bound', (sandbox) => {
  it('a turn, setup and verify each fail with the reason, and the next one runs', async () => {
    const runner = await startRunner({ sandbox, env });
    const workspace = await runner.cut();

    const turn = await workspace.turn(`echo kept > draft.txt; ${CROWD}`);
    expect(turn).toMatchObject({
      outcome: 'failed',
      summary: `The agent ${TOO_MANY}, and was stopped.`,
    });
    expect(await workspace.handIn(turn)).toEqual(['draft.txt']);

    const output = `The command ${TOO_MANY}. If it needs more, Bloom's operator can raise that limit.`;
    expect(await workspace.setup(CROWD)).toEqual({ passed: false, output });
    expect(await runner.verify(main, { verify: CROWD, retries: 2 })).toMatchObject({
      outcome: 'failed',
      output,
    });
    expect(await runner.transcript()).not.toContain('rerun');
    expect((await workspace.turn('true')).outcome).toBe('finished');
  });

  it('a hook refuses the work, with the reason', async () => {
    const runner = await startRunner({ sandbox, env });
    runner.checkout.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${CROWD}\n` });
    const { outcome, summary } = await (await runner.cut()).turn('echo 1 > a.js');
    expect(outcome).toBe('failed');
    expect(summary).toContain(`The hook ${TOO_MANY}, and was stopped.`);
  });

  it('a terminal says why its shell ended, and starts again', async () => {
    const { enter, shows, ask } = await (await givenPanes({ sandbox, env })).terminal();
    await enter(CROWD);
    await shows(`[Bloom ended what ran here: it ${TOO_MANY}.]`);
    await expect
      .poll(() => ask('ReadTerminalText', { lines: 1 }))
      .toMatchObject({ running: false });
    await ask('StartTerminal');
    await enter('echo "$((6*7))"');
    await shows(/^42$/m);
  });
});

describeWith('sandbox', 'temporary files past their bound', () => {
  it('fail the turn with the reason, and are gone by the next', async () => {
    const workspace = await (await startRunner({ sandbox: 'required', env })).cut();
    const { summary } = await workspace.turn('head -c 5000000 /dev/urandom >$TMPDIR/a; sleep 600');
    expect(summary).toBe(
      'The agent went past its limit of 4 MB of temporary files (BLOOM_SANDBOX_TMP_MB), and was stopped.',
    );
    expect((await workspace.turn('test ! -e $TMPDIR/a')).outcome).toBe('finished');
  });
});

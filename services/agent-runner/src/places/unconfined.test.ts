import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { allowUnconfined, forbidUnconfined } from '@bloom/sandbox';
import { describeWith, findProgram, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { givenPanes } from '../fixtures/panes.ts';
import { startRunner } from '../fixtures/runner.ts';

const main = { kind: 'base', branch: 'main', base: 'main' };
const SCRIPT = { script: { kind: 'command', argv: ['sh'] } };
const NEEDS_CONSENT = /There is no sandbox[^]*no bubblewrap[^]*bloom sandbox allow-unconfined$/;
const REQUIRED = /^BLOOM_SANDBOX is "required", and there is no sandbox(?![^]*allow-unconfined)/;

describeWith('bwrap', 'on a machine with no bubblewrap', (bubblewrap) => {
  function barePath() {
    const PATH = scratchFolder();
    for (const name of ['git', 'sh', 'nsenter', 'prlimit']) {
      symlinkSync(findProgram(name), join(PATH, name));
    }
    return PATH;
  }

  async function bareRunner(sandbox) {
    const PATH = barePath();
    return { ...(await startRunner({ sandbox, env: { PATH } })), PATH };
  }

  async function expectNothingToRun(runner, workspace, refusal) {
    expect((await runner.readiness(SCRIPT)).problems).toEqual([expect.stringMatching(refusal)]);
    const simulator = { name: 'simulator', program: { kind: 'simulator' } };
    for (const start of [
      () => workspace.turn('touch ran'),
      () => workspace.turn(simulator),
      () => workspace.setup('touch ran'),
      () => workspace.diff(),
      () => runner.verify(main, { verify: 'node --test' }),
    ]) {
      await expect(start()).rejects.toThrow(refusal);
    }
    expect(existsSync(join(workspace.path, 'ran'))).toBe(false);
  }

  it('`auto` runs nothing, but while the owner allows it', async () => {
    const runner = await bareRunner('auto');
    const workspace = await runner.cut();
    await expectNothingToRun(runner, workspace, NEEDS_CONSENT);
    expect(await runner.readiness()).toMatchObject({
      problems: [],
      warnings: [expect.stringMatching(NEEDS_CONSENT)],
    });

    allowUnconfined(runner.home);
    expect(await runner.readiness(SCRIPT)).toMatchObject({
      problems: [],
      warnings: [expect.stringContaining('can reach all your files')],
    });
    expect((await workspace.turn('echo ran')).summary).toBe('ran');
    expect((await runner.verify(main, { verify: 'true' })).outcome).toBe('passed');
    expect((await (await runner.cut('other')).archive()).removed).toBe(true);

    forbidUnconfined(runner.home);
    await expectNothingToRun(runner, workspace, NEEDS_CONSENT);
  });

  it('`auto` starts no terminal', async () => {
    const { terminal } = await givenPanes({ sandbox: 'auto', env: { PATH: barePath() } });
    await expect(terminal()).rejects.toThrow(NEEDS_CONSENT);
  });

  it('takes up a bubblewrap that is installed later, whatever the owner allowed', async () => {
    const runner = await bareRunner('auto');
    allowUnconfined(runner.home);
    runner.owner.write({ diary: 'readable' });
    const workspace = await runner.cut();
    const look = `cat ${runner.owner.path}/diary 2>/dev/null || echo hidden`;
    expect((await workspace.turn(look)).summary).toBe('readable');
    symlinkSync(bubblewrap, join(runner.PATH, 'bwrap'));
    expect((await workspace.turn(look)).summary).toBe('hidden');
  });

  it("never runs another account's project on the owner's word", async () => {
    const runner = await bareRunner('auto');
    await runner.belongsTo('ada');
    allowUnconfined(runner.home);
    const workspace = await runner.cut();
    await expect(workspace.turn('touch ran')).rejects.toThrow(REQUIRED);
    await expect(runner.verify(main, { verify: 'true' })).rejects.toThrow(REQUIRED);
    expect((await workspace.archive()).atStake).toMatchObject([
      { items: [expect.stringMatching(REQUIRED)] },
    ]);
    expect((await workspace.archive({ force: true })).removed).toBe(true);
  });

  it('`required` runs nothing, whatever the owner allowed', async () => {
    const runner = await bareRunner('required');
    allowUnconfined(runner.home);
    await expectNothingToRun(runner, await runner.cut(), REQUIRED);
  });

  it('`off` says nothing', async () => {
    const runner = await bareRunner('off');
    expect(await runner.readiness(SCRIPT)).toMatchObject({ problems: [], warnings: [] });
  });
});

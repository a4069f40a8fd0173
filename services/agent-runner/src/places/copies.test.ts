import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { startRunner, withAndWithoutSandbox } from '../fixtures/runner.ts';

const files = { '.gitignore': '.env*\n', 'api/x': '' };
const PRODUCTION = 'STRIPE_KEY=stand-in-production-key\n';

/** As the first release left it: with every env file, and a record that names only those. */
async function cutWithEveryEnvFile(runner, more) {
  runner.checkout.write({ '.env': 'A=1\n', ...more });
  const workspace = await runner.cut();
  workspace.write(more);
  const record = workspace.site.workspace;
  record.copied.push(...Object.keys(more));
  delete record.withheld;
  delete record.copiedFrom;
  return workspace;
}

withAndWithoutSandbox('a production env file', (sandbox) => {
  it('is not in a workspace or a checkout for verify, and is redacted all the same', async () => {
    const runner = await startRunner({ sandbox, files });
    runner.checkout.write({ '.env': 'A=1\n', '.env.production': PRODUCTION });
    const workspace = await runner.cut();
    const { summary } = await workspace.turn('echo .env* stand-in-production-key');
    expect(summary).toBe('.env [redacted]');
    const subject = { kind: 'commit', commit: workspace.base, base: null };
    const verified = await runner.verify(subject, { verify: 'test "$(echo .env*)" = .env' });
    expect(verified.outcome).toBe('passed');
  });

  it('is taken out of an older workspace, and kept aside only if it was edited', async () => {
    const runner = await startRunner({ sandbox, files });
    const more = { '.env.production': PRODUCTION, 'api/.env.staging': 'B=2\n' };
    const workspace = await cutWithEveryEnvFile(runner, more);
    workspace.write({ 'api/.env.staging': 'B=edited\n' });

    const look = 'echo $(find . -name ".env*") stand-in-production-key';
    expect((await workspace.turn(look)).summary).toBe('./.env [redacted]');
    const withdrawn = join(runner.home, 'workspaces', '.withdrawn');
    const kept = readdirSync(withdrawn).map((name) => join(withdrawn, name, '.env.staging'));
    expect(kept.map((file) => readFileSync(file, 'utf8'))).toEqual(['B=edited\n']);
    expect(runner.checkout.read('.env.production')).toBe(PRODUCTION);
  });
});

it("takes nothing through a link that leads to the owner's own file", async () => {
  const runner = await startRunner({ files });
  const workspace = await cutWithEveryEnvFile(runner, { 'api/.env.production': PRODUCTION });
  rmSync(join(workspace.path, 'api'), { recursive: true });
  symlinkSync(join(runner.checkout.path, 'api'), join(workspace.path, 'api'));
  await workspace.setup('true');
  expect(runner.checkout.read('api/.env.production')).toBe(PRODUCTION);
});

it('leaves a file that `copy` names, until it names it no longer', async () => {
  const runner = await startRunner({ files });
  runner.checkout.write({ '.env': 'A=1\n', '.env.staging': 'B=2\n' });
  runner.repo.copy = ['.env', '.env.staging'];
  const workspace = await runner.cut();
  expect((await workspace.turn('echo .env*')).summary).toBe('.env .env.staging');
  runner.repo.copy = ['.env.staging'];
  expect((await workspace.turn('echo .env*')).summary).toBe('.env.staging');
});

import { join } from 'node:path';
import { makeRepo } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { runnerFor } from '../credentials.ts';
import { startRunner, withAndWithoutSandbox } from '../fixtures/runner.ts';

const main = { kind: 'base', branch: 'main', base: 'main' };
const SCOPE = '@shop:registry=https://registry.example/';

withAndWithoutSandbox("the owner's toolchain", (sandbox) => {
  it("gives a registry's token to setup alone, and keeps it out of what is stored", async () => {
    const runner = await startRunner({
      sandbox,
      env: { COMPANY: 'stand-in-company', npm_config_userconfig: '' },
    });
    runner.owner.write({ '.npmrc': `${SCOPE}\n//registry.example/:_authToken=\${COMPANY}\n` });
    const workspace = await runner.cut();
    const show = 'cat ~/.npmrc';
    expect((await workspace.setup(show)).output).toContain(
      `${SCOPE}\n//registry.example/:_authToken=[redacted]`,
    );
    expect((await workspace.turn(show)).summary).toBe(SCOPE);
    const checks = {
      setup: 'grep -q _authToken ~/.npmrc',
      verify: `${show} | grep -c . | grep -qx 1`,
    };
    expect((await runner.verify(main, checks)).outcome).toBe('passed');
    expect(await runner.transcript()).not.toContain('stand-in');
  });

  it("runs the workspace's programs for the checkout's, but never as Bloom's own git", async () => {
    const checkout = makeRepo({ 'bin/tool': '#!/bin/sh\necho checkout' });
    const env = { PATH: `${join(checkout.path, 'bin')}:${process.env.PATH}` };
    const workspace = await (await startRunner({ sandbox, checkout, env })).cut();
    const plant = (name) =>
      `printf '#!/bin/sh\\necho workspace' > bin/${name}; chmod +x bin/${name}`;
    const result = await workspace.turn(`${plant('tool')}; ${plant('git')}; tool`);
    expect(result.summary).toBe('workspace');
    expect(await workspace.handIn(result)).toEqual(['bin/git', 'bin/tool']);
  });
});

describe("another account's project", () => {
  it("is not taken for the operator's", async () => {
    const { log, home } = await startRunner();
    const runner = { log, env: { BLOOM_HOME: home, BLOOM_SANDBOX: 'auto' }, host: { env: {} } };
    const isOperators = async (whose) => (await runnerFor(runner, whose)).isOperators ?? false;
    expect(await isOperators({ account: 'owner' })).toBe(true);
    expect(await isOperators({ account: 'guest' })).toBe(false);
    expect(await isOperators(undefined)).toBe(false);
  });
});

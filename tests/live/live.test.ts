import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  bloomHome,
  scratchFolder,
  scriptProductOwner,
  startChatCompletionsServer,
  startTelegram,
} from '@bloom/testing';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { readCase } from '../eval/cases.js';
import { startShop } from '../github/fixtures/team.ts';

// These test the live test's own plumbing, against scripts and stand-ins. Nothing here is live.

const MAIN = fileURLToPath(new URL('main.js', import.meta.url));
const CASE = readCase('library-instalments');
const APPLY_REFERENCE = [
  'sh',
  '-c',
  'printf %s "$0" | git apply',
  readFileSync(CASE.referenceFile, 'utf8'),
];

function runLive(variables = {}, config = {}) {
  const { env, home, program } = bloomHome();
  writeFileSync(join(home, 'config.yaml'), JSON.stringify(config));
  const options = {
    env: { ...env, TMPDIR: scratchFolder(), ...variables },
    extendEnv: false,
    reject: false,
  };
  const child = execa(process.execPath, [MAIN, program], {
    ...options,
    forceKillAfterDelay: false,
  });
  onTestFinished(async () => void (child.kill(), await child));
  return child;
}

it.each([
  [{}, /claude auth login/],
  [{ BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' }, /scripted, not thought/],
])('refuses to run with %o', async (variables, why) => {
  const { exitCode, stderr } = await runLive(variables);
  expect(stderr).toMatch(/needs real credentials, and has run nothing/);
  expect(stderr).toMatch(why);
  expect(exitCode).toBe(2);
});

it(
  'reports the cost and the tests of a project built through GitHub, and a chat',
  { timeout: 400_000 },
  async () => {
    const [model, shop, telegram] = await Promise.all([
      startChatCompletionsServer(
        scriptProductOwner({
          prd: CASE.requirements.map(({ text }) => text),
          plan: { only: { requirements: CASE.requirements.map(({ label }) => label) } },
        }),
      ),
      startShop(),
      startTelegram(),
    ]);
    const running = runLive(
      {
        ...shop.env,
        BLOOM_LIVE_GITHUB_REPO: 'acme/shop',
        BLOOM_SCHEDULER_INTERVAL_SECONDS: '1',
        ...telegram.env,
        BLOOM_TELEGRAM_ALLOWED_USERS: '11',
        BLOOM_LLM_PROVIDER: 'openai-compatible',
        BLOOM_LLM_BASE_URL: model.url,
        BLOOM_LLM_MODEL: 'large',
      },
      {
        models: { reviewer: 'small' },
        prices: { small: { input: 1000, output: 0 } },
        agents: { script: { command: APPLY_REFERENCE } },
        default_agent: 'script',
        checks_grace_seconds: 0,
      },
    );
    const owner = telegram.person('11');
    for await (const line of running.iterable({ from: 'stderr' })) {
      const [, project] = /^Send "\/questions (\S+)"/.exec(line) ?? [];
      if (!project) continue;
      await owner.command('questions', project);
      await owner.press(await owner.next(/Are you reading this/), 'Yes');
    }

    const { exitCode, stdout, stderr } = await running;
    expect(exitCode, `${stdout}\n${stderr}`).toBe(0);
    expect(stdout).toMatch(/Cost +\$0\.10 of \$5, and \d+ tokens of unknown price/);
    expect(stdout).toMatch(/Models +openai-compatible\/large, openai-compatible\/small/);
    expect(stdout).toMatch(/GitHub +http.*acme\/shop/);
    expect(stdout).toMatch(/Tests +6 of 6 hidden tests pass/);
    expect(stdout).toMatch(/telegram +a question went there[^]*slack +left out/);
  },
);

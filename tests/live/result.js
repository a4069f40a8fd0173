import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

/** What was delivered: GitHub's branch where there is one, and not Bloom's copy of it. */
async function clone({ path, target, github }, into, env) {
  const basic = Buffer.from(`x-access-token:${process.env.BLOOM_GITHUB_TOKEN}`).toString('base64');
  const signIn = github && {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `http.${github.url}.git.extraHeader`,
    GIT_CONFIG_VALUE_0: `Authorization: Basic ${basic}`,
  };
  const source = github ? `${github.url}.git` : path;
  await execa('git', ['clone', '--quiet', '--branch', target, '--', source, into], {
    env: { ...env, ...signIn, GIT_TERMINAL_PROMPT: '0' },
    extendEnv: false,
  });
}

/** Runs the result's own tests in a fresh clone, which sees none of the run's keys. */
export async function testResult(repo, folder) {
  const [cwd, HOME] = [join(folder, 'result'), join(folder, 'empty')];
  mkdirSync(HOME);
  const env = { PATH: process.env.PATH, HOME };
  await clone(repo, cwd, env);
  const { stdout, failed } = await execa(process.execPath, ['--test', '--test-reporter=tap'], {
    cwd,
    env,
    extendEnv: false,
    reject: false,
    timeout: 120_000,
  });
  const count = (word) => Number(new RegExp(`^# ${word} (\\d+)$`, 'm').exec(stdout)?.[1] ?? 0);
  // Node exits 0 where it finds no test.
  return { ok: !failed && count('pass') > 0, passed: count('pass'), failed: count('fail') };
}

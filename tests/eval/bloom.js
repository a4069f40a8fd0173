import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

/** A Bloom of the run's own in `folder`. It has only the variables of `env`, and `config` as its root's settings. */
export function openBloom(program, folder, { env, config }) {
  const [home, cwd] = [join(folder, 'home'), join(folder, 'root')];
  for (const each of [home, cwd]) mkdirSync(each, { recursive: true });
  writeFileSync(join(cwd, 'bloom.config.yaml'), JSON.stringify(config));

  const run = (args, options) =>
    execa(process.execPath, [program, ...args], {
      cwd,
      env: { ...env, BLOOM_HOME: home, BLOOM_PORT: '0' },
      extendEnv: false,
      stdin: 'ignore',
      reject: false,
      ...options,
    });

  async function json(args) {
    const { failed, stdout, stderr } = await run([...args, '--json']);
    if (failed) throw new Error(`bloom ${args[0]} failed: ${stderr}`);
    return JSON.parse(stdout);
  }

  /**
   * Gives Bloom a case's idea, for the repo that the arguments in `where` name. Returns the project
   * once it is done, waits for a person or is out of time.
   */
  async function build({ name, ideaFile }, where, { timeout, signal }) {
    // A copy, so that no prompt names the folder of the hidden tests.
    copyFileSync(ideaFile, join(cwd, 'idea.md'));
    const { id } = await json(['new', '--from', 'idea.md', '--name', name, '--yes', ...where]);
    const { timedOut } = await run(['status', id, '--wait'], {
      stderr: 'inherit',
      timeout,
      cancelSignal: signal,
    });
    return { ...(await json(['projects'])).find((project) => project.id === id), timedOut };
  }
  return { home, run, json, build };
}

import { execa } from 'execa';

/**
 * Runs a case's hidden tests on a checkout, with none of the run's keys. They are not copied into
 * it. `wrap` may put the command in a sandbox.
 */
export async function runHiddenTests({ hiddenFile, tests }, checkout, wrap = (command) => command) {
  const [program, ...args] = wrap([process.execPath, '--test-reporter=tap', hiddenFile]);
  const { stdout = '', all = '' } = await execa(program, args, {
    cwd: checkout,
    env: { PATH: process.env.PATH },
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    timeout: 300_000,
  });
  const passed = new Set([...stdout.matchAll(/^ok \d+ - (.+)$/gm)].map(([, title]) => title));
  return { tests: tests.map((test) => ({ ...test, passed: passed.has(test.title) })), output: all };
}

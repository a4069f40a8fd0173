import { spawn } from 'node:child_process';
import { engineerFor } from '@bloom/agents';
import { TaskSpec } from '@bloom/contracts';
import { readEnvironment } from '@bloom/settings';

/** Runs one of the simulator's turns in `cwd`, with no sandbox. `said` is its transcript. */
export async function simulate(cwd, task, { project = 'abc123', brief = {}, ...turn } = {}) {
  const said = [];
  const spec = TaskSpec.parse({ id: 'export', title: 'Export', repo: 'shop', ...task });
  const clean = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null' };
  const ending = await engineerFor({ kind: 'simulator' }, readEnvironment({})).work({
    brief: { task: spec, step: null, feedback: [], designs: [], ...brief },
    conflicts: [],
    attempt: 1,
    interrupted: false,
    bloom: { project },
    signal: new AbortController().signal,
    launch: ({ argv, env }) => spawn(argv[0], argv.slice(1), { cwd, env: { ...clean, ...env } }),
    say: (entry) => said.push(entry),
    ...turn,
  });
  return { ...ending, said };
}

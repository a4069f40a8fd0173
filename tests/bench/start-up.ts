import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { interleaved, show, timed, times } from './figures.ts';
import { withRig } from './rig.ts';

const [TASKS, RUNS] = [500, 21];
const LIMIT_MS = 500;

const task = (n: number) => `
  - id: task-${n}
    title: Build part ${n}
    phase: ${Math.floor(n / 50) + 1}
    depends_on: [${n > 0 ? `task-${n >> 1}` : ''}]
    instructions: |
      Build part ${n} as the plan describes it.
      Leave the other parts alone.
    acceptance_criteria:
      - Part ${n} works
`;

/** Short commands on a large plan. */
export function startUp(bench) {
  return withRig(bench, async (rig) => {
    const cwd = rig.made('plan');
    writeFileSync(join(cwd, 'tasks.yaml'), `tasks:${times(TASKS).map(task).join('')}`);
    await rig.up();
    const env = { ...rig.env, BLOOM_ENGINEER: 'external' };
    const node =
      (...args: string[]) =>
      () =>
        timed(() => execFileSync(process.execPath, args, { cwd, env }));
    const [validate, list] = ['validate', 'list'].map((command) => node(bench.bloom, command));
    // The first one imports the plan.
    await list();

    const often = { rounds: RUNS, tell() {} };
    const { bare, ...commands } = await interleaved(often, {
      bare: node('-e', '0'),
      validate,
      list,
    });
    return Object.entries(commands).map(([command, ms]) => ({
      work: `\`bloom ${command}\`, ${TASKS} tasks`,
      bloom: show(ms, 'ms'),
      baseline: `\`node -e 0\`: ${show(bare, 'ms')}`,
      target: `< ${show(LIMIT_MS, 'ms')}`,
      holds: ms < LIMIT_MS,
    }));
  });
}

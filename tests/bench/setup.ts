import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runningNatsUrl } from '@bloom/nats-server';
import { homeLayout } from '@bloom/settings';
import { repoAt } from '../../libs/testing/src/git.ts';
import { show, times } from './figures.ts';
import { withRig } from './rig.ts';

const TASKS = 20;
const MOST_RUNS = 2;
const IS_SET_UP = 'test -f deps/deps.lock';

/** Each run of `setup` adds a line to a file outside the repo. */
const countRuns = (bench, setupInputs: string[] | undefined) =>
  withRig(bench, async (rig) => {
    const { client } = await rig.up();
    const log = await rig.connect(runningNatsUrl(homeLayout(rig.env.BLOOM_HOME).nats));
    const repo = repoAt(rig.made('shop'));
    repo.git('init', '--quiet', '--initial-branch', 'main');
    repo.commit({ 'deps.lock': '1\n', '.gitignore': 'deps/\n' }, 'Start the shop');
    const outside = rig.made('outside');
    const runs = join(outside, 'runs');
    const id = await rig.plan(client, {
      tasks: times(TASKS).map((at) => ({ id: `t${at}` })),
      argv: ['sh', '-ec', `${IS_SET_UP}; echo done >"$BLOOM_TASK_ID.txt"`],
      repo: repo.path,
      commands: {
        setup: `echo ran >>'${runs}'; mkdir deps; cp deps.lock deps/`,
        setupInputs,
        verify: IS_SET_UP,
        grants: { env: [], read: [], write: [outside] },
      },
    });
    await rig.timeUntil(log, { type: 'TaskDone', count: TASKS }, () =>
      client.call('resume', { id }),
    );
    return readFileSync(runs, 'utf8').split('\n').length - 1;
  });

/** A count, and so the same in every round. */
export async function setup(bench) {
  const [kept, unkept] = [await countRuns(bench, ['deps.lock']), await countRuns(bench, undefined)];
  return [
    {
      work: `Runs of setup for ${TASKS} tasks`,
      bloom: show(kept, 'runs'),
      baseline: `no setup_inputs: ${show(unkept, 'runs')}`,
      target: `≤ ${MOST_RUNS}`,
      holds: kept <= MOST_RUNS,
    },
  ];
}

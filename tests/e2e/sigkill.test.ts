import {
  jobOf,
  makeRepo,
  scriptProductOwner,
  startBloom,
  startMessagesServer,
} from '@bloom/testing';
import { expect, it } from 'vitest';
import { claimedTasks, landedOn, landedTasks } from './fixtures/history.ts';
import { expectRebuildToChangeNothing } from './fixtures/read-models.ts';
import { layTripwires } from './fixtures/tripwires.ts';

/** Each is held where it stands while Bloom is killed, so none is missed by luck. */
const STAGES = [
  'Clarify',
  'a question waits',
  'WritePrd',
  'the PRD waits',
  'a branch has moved',
  'WritePlan',
  'the plan waits',
  'a workspace is half cut',
  'setup',
  'the agent has written',
  'work is half imported',
  'verify',
  'ReviewChange',
  'a merge is built',
  'a branch has moved',
  'ReviewMilestone',
];

const AFTER_GIT = {
  'a workspace is half cut': '*" -b bloom/"*"/first "*',
  'work is half imported': '*" index-pack "*',
  'a merge is built': '*" commit-tree "*',
  'a branch has moved': '*" --ff-only "*',
};

it('finishes a project through a SIGKILL at each stage, and merges nothing twice', async () => {
  const ahead = [...STAGES];
  let restarted = Promise.resolve();
  async function reach(stage) {
    // A new Bloom takes up its jobs before it writes its pid.
    await restarted;
    if (stage !== ahead[0]) return;
    ahead.shift();
    process.kill(bloom.server().pid, 'SIGKILL');
    restarted = restart(bloom.server().pid);
  }
  async function restart(killed) {
    await expect.poll(async () => (await bloom.json(['up', '--detach'])).pid).not.toBe(killed);
  }

  const wires = await layTripwires(reach, AFTER_GIT);
  const owner = scriptProductOwner({
    questions: ['For whom?'],
    plan: { first: {}, second: { dependsOn: ['first'] } },
    setup: wires.shell('setup'),
    verify: wires.shell('verify'),
  });
  const model = await startMessagesServer(async (request) => {
    // The PRD lands while the plan is written.
    if (jobOf(request) === 'WritePlan') await expect.poll(() => ahead[0]).not.toBe(STAGES[4]);
    await reach(jobOf(request));
    return owner(request);
  });
  const agent = `echo done > "$BLOOM_TASK_ID.txt" && ${wires.shell('the agent has written')}`;
  const config = {
    agents: { script: { command: ['sh', '-c', agent] } },
    default_agent: 'script',
    repos: [{ name: 'shop', path: '.', grants: wires.grants }],
  };
  const shop = makeRepo({ 'bloom.config.yaml': JSON.stringify(config) });
  const bloom = await startBloom({
    env: { PATH: wires.PATH, ANTHROPIC_API_KEY: 'sk-ant-test-key', ANTHROPIC_BASE_URL: model.url },
  });

  async function killWhile(stage, { exitCode, stderr }, expectedExit = 3) {
    expect([exitCode, ahead[0]], stderr).toEqual([expectedExit, stage]);
    const asked = await bloom.json(['questions']);
    expect(asked).toHaveLength(1);
    await reach(stage);
    await restarted;
    expect(await bloom.json(['questions'])).toEqual(asked);
  }
  const start = ['new', 'two files', '--name', 'files', '--repo', shop.path, '--wait'];
  const approve = ['approve', 'files', '--wait'];
  await killWhile('a question waits', await bloom.run(start));
  await killWhile('the PRD waits', await bloom.run(['say', 'files', 'For me.']), 0);
  await killWhile('the plan waits', await bloom.run(approve));
  await bloom.ok(approve);
  expect(ahead).toEqual([]);

  const { id, status } = await bloom.json(['status', 'files']);
  expect(status).toBe('done');
  expect(landedOn(shop).map(({ task }) => task)).toEqual(['', 'first', 'second']);
  expect(shop.git('rev-list', '--first-parent', '--count', 'main')).toBe('4');
  expect(await claimedTasks(bloom, id)).toEqual(landedTasks(shop, id));
  expect([shop.read('first.txt'), shop.read('second.txt')]).toEqual(['done\n', 'done\n']);
  expect(shop.git('status', '--porcelain')).toBe('');

  const events = await bloom.events(id);
  const count = (wanted) => events.filter(({ type }) => type === wanted).length;
  const types = ['QuestionAsked', 'AttemptStarted', 'WorkReviewed', 'ChangeLanded', 'TaskDone'];
  expect(types.map(count)).toEqual([3, 2, 2, 3, 2]);
  await expectRebuildToChangeNothing(bloom, id);
}, 900_000);

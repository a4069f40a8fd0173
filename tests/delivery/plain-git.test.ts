import { makeRepo, startBloom } from '@bloom/testing';
import { expect, it } from 'vitest';
import { landedOn } from '../e2e/fixtures/history.ts';
import { layTripwires } from '../e2e/fixtures/tripwires.ts';
import { expectNoDeadLetter, showEventsOnFailure } from '../github/fixtures/team.ts';

const agent = (wires) => `prompt=$(cat)
case "$BLOOM_ROLE:$BLOOM_TASK_ID" in
  tester:*)
    printf '#!/bin/sh\\ngrep -q cups goods.txt\\n' > "$HOME/cups.sh"
    chmod +x "$HOME/cups.sh"
    case "$prompt" in *'R1: '*) bloom check add R1 "$HOME/cups.sh" ;; esac ;;
  *:groundwork)
    ${wires.shell('the first task is at work')}
    echo 'teapots, cups' > goods.txt ;;
  *:merge-main)
    ${wires.shell('the conflict is being resolved')}
    echo 'teapots, cups, spoons' > goods.txt ;;
  *:fix)
    echo 12 > price.txt
    mkdir -p fixtures && echo 12 > fixtures/price.txt
    echo 'test -f fixtures/price.txt' > tests/price.sh
    case "$prompt" in *'No test shows the bug'*) echo 'cmp fixtures/price.txt price.txt' > tests/price.sh ;; esac ;;
  *) echo built > "$BLOOM_TASK_ID.txt" ;;
esac
echo Done.`;

it('lands a feature once, as it was checked, while its target moves; and then a small fix', async () => {
  let restarted = Promise.resolve();
  function kill() {
    const { pid } = bloom.server();
    process.kill(pid, 'SIGKILL');
    restarted = expect
      .poll(async () => (await bloom.json(['up', '--detach'])).pid)
      .not.toBe(pid)
      .then();
  }
  /** What happens, once, while Bloom is held at each stage. */
  const ahead = new Map([
    [
      'the first task is at work',
      () => shop.commit({ 'goods.txt': 'teapots, spoons\n', 'spoons.txt': 'silver\n' }),
    ],
    ['the conflict is being resolved', kill],
    ['main has moved', kill],
  ]);
  async function reach(stage) {
    await restarted;
    const happen = ahead.get(stage);
    ahead.delete(stage);
    happen?.();
  }
  const wires = await layTripwires(reach, { 'main has moved': '*" --ff-only "*' });
  const verify = 'for test in tests/*.sh; do sh "$test" || exit 1; done';
  const config = {
    agents: { script: { command: ['sh', '-c', agent(wires)] } },
    default_agent: 'script',
    tester: 'script',
    deliver: 'feature',
    merge: 'manual',
    repos: [{ name: 'shop', path: '.', verify, grants: wires.grants }],
  };
  const shop = makeRepo({
    'bloom.config.yaml': JSON.stringify(config),
    'goods.txt': 'teapots\n',
    'price.txt': '21\n',
    'tests/goods.sh': 'grep -q teapots goods.txt\n',
  });
  const bloom = await startBloom({ env: { PATH: wires.PATH, BLOOM_LLM_PROVIDER: 'fake' } });
  showEventsOnFailure(bloom);

  /** Waits until the project is done or asks something, through any restart. */
  async function settled(id) {
    let project;
    await expect
      .poll(
        async () => {
          project = await bloom.api(`/api/projects/${id}`);
          return project.status === 'done' || project.openQuestions > 0;
        },
        { interval: 250, timeout: 600_000 },
      )
      .toBe(true);
    return (await bloom.api(`/api/projects/${id}/questions`)).items;
  }
  const dataOf = async (id, wanted) =>
    (await bloom.events(id)).filter(({ type }) => type === wanted).map(({ data }) => data);
  const branches = () => shop.git('for-each-ref', '--format=%(refname:short)', 'refs/heads');

  // The target conflicts with the feature, and a task resolves that. Its review is of the resolution alone.
  const { id } = await bloom.json(['new', 'Sell cups', '--repo', shop.path, '--yes']);
  expect(await settled(id)).toMatchObject([{ purpose: 'sign_off', task: 'deliver' }]);
  expect([[...ahead.keys()], landedOn(shop)]).toEqual([['main has moved'], []]);
  const { work } = (await dataOf(id, 'WorkImported')).findLast(({ task }) => task === 'merge-main');
  expect(work.files).toEqual(['goods.txt']);
  const { patch: diff } = await bloom.api(`/api/projects/${id}/tasks/merge-main/diff`);
  expect(diff).toMatch(/^-<{7} .*^\+teapots, cups, spoons$/ms);
  expect(diff).not.toContain('silver');

  // It moves again after the checks have run, so they run again. The owner is not asked again.
  const checked = async () => (await bloom.json(['report', id])).requirements[0];
  expect((await checked()).status).toBe('proven');
  const moved = shop.commit({ 'trays.txt': 'wooden\n' });
  await bloom.ok(['approve', id]);
  await expect.poll(() => ahead.size).toBe(0);
  await restarted;
  expect(await settled(id)).toEqual([]);

  expect(shop.git('rev-parse', 'main^')).toBe(moved);
  expect(landedOn(shop)).toMatchObject([{ project: id, task: 'deliver' }]);
  const { status, checks } = await checked();
  expect([status, checks[0].now.outcome]).toEqual(['proven', 'passed']);
  expect(shop.git('diff', checks[0].now.commit, 'main')).toBe('');
  expect(['goods.txt', 'spoons.txt', 'trays.txt', 'docs.txt'].map(shop.read)).toEqual([
    'teapots, cups, spoons\n',
    'silver\n',
    'wooden\n',
    'built\n',
  ]);
  expect(shop.git('status', '--porcelain')).toBe('');
  await expect.poll(branches).toBe('main');

  // A bug's fix goes back until it has a test that fails without it. The first tries only its fixture.
  const feature = shop.git('rev-parse', 'main');
  const idea = 'A bug: the price should be 12';
  const fix = await bloom.json(['new', idea, '--quick', '--repo', shop.path, '--yes']);
  const [question] = await settled(fix.id);
  expect(question.text).toContain('verify fails without the fix, and passes with it');
  expect(await dataOf(fix.id, 'WorkSentBack')).toMatchObject([
    { feedback: { reason: 'no_failing_test' } },
  ]);
  await bloom.ok(['approve', fix.id, '--wait']);

  expect(shop.git('rev-parse', 'main^')).toBe(feature);
  expect(shop.git('diff', '--name-only', feature, 'main')).toBe(
    'fixtures/price.txt\nprice.txt\ntests/price.sh',
  );
  const why = async (place) => (await bloom.json(['why', place], { cwd: shop.path })).reasons;
  expect(await why('price.txt:1')).toMatchObject([
    { kind: 'task', project: { id: fix.id }, landing: { task: { id: 'fix', title: idea } } },
  ]);
  expect(await why('docs.txt:1')).toMatchObject([{ landing: { task: { id: 'docs' } } }]);
  expect(await why('spoons.txt:1')).toMatchObject([{ kind: 'outside' }]);
  await expect.poll(branches).toBe('main');
  await expectNoDeadLetter(bloom);
}, 900_000);

import { jobOf, readConversation } from '@bloom/testing';
import { expect, it } from 'vitest';
import { landedOn } from '../e2e/fixtures/history.ts';
import { layTripwires } from '../e2e/fixtures/tripwires.ts';
import { givenProduct } from './fixtures/product.ts';

/** Each is held where it stands while Bloom is killed, so none is missed by luck. */
const STAGES = [
  'the tester begins',
  'a check is handed in',
  'a check runs on the faulty code',
  'a check runs on the code from before',
  'JudgeFailures',
  'a check runs on the mended code',
];

const greet = (shout) => `const name = process.argv.at(-1);
console.log(process.argv.includes('--shout') ? ${shout} : \`Hello, \${name}\`);
`;

it("finds, fixes and proves a command's fault, through a SIGKILL at each stage", async () => {
  const ahead = [...STAGES];
  let restarted = Promise.resolve();
  async function reach(stage) {
    await restarted;
    if (stage === undefined || stage !== ahead[0]) return;
    ahead.shift();
    const { pid } = bloom.server();
    process.kill(pid, 'SIGKILL');
    restarted = expect
      .poll(async () => (await bloom.json(['up', '--detach'])).pid)
      .not.toBe(pid)
      .then();
  }
  const wires = await layTripwires(reach, {});
  const shouts = `#!/bin/sh
if grep -q toUpperCase greet.js; then ${wires.shell(STAGES[5])}
elif grep -q shout greet.js; then ${wires.shell(STAGES[2])}
else ${wires.shell(STAGES[3])}; fi
got=$(node greet.js --shout Ada)
test "$got" = 'HELLO, ADA' || { echo "greet.js --shout Ada printed: $got"; exit 1; }
`;
  const { bloom, repo, model } = await givenProduct({
    files: { 'greet.js': 'console.log(`Hello, ${process.argv.at(-1)}`);\n' },
    versions: {
      build: { 'greet.js': greet('`HELLO, ${name}`') },
      'fix-r1': { 'greet.js': greet('`Hello, ${name}`.toUpperCase()') },
    },
    prd: ['With --shout, the whole greeting is in capitals.', 'Without it, nothing changes.'],
    checks: [
      {
        requirement: 'R2',
        name: 'plain.sh',
        flags: '--stays',
        text: `#!/bin/sh\ntest "$(node greet.js Ada)" = 'Hello, Ada'\n`,
      },
      // The tester's own run of it is no stage of Bloom's.
      {
        requirement: 'R1',
        name: 'shouts.sh',
        text: shouts.replace('\n', '\ntest -z "$BLOOM_ROLE" || exit 1\n'),
      },
    ],
    reach,
    grants: wires.grants,
  });
  const began = repo.git('rev-parse', 'main');

  await bloom.run(['new', 'Add --shout', '--name', 'shout', '--repo', repo.path, '--yes']);
  await expect.poll(() => ahead, { timeout: 600_000 }).toEqual([]);
  await restarted;
  await expect
    .poll(async () => (await bloom.json(['status', 'shout'])).status, { interval: 500 })
    .toBe('done');

  const report = await bloom.json(['report', 'shout']);
  const head = repo.git('rev-parse', 'main');
  expect(report).toMatchObject({
    howToTry: 'Run it, and see.',
    requirements: [
      {
        status: 'proven',
        checks: [
          {
            name: 'shouts.sh',
            before: { commit: began, outcome: 'failed' },
            now: { commit: head, outcome: 'passed' },
          },
        ],
      },
      { status: 'unchanged', checks: [{ name: 'plain.sh' }] },
    ],
  });
  expect(landedOn(repo).map(({ task }) => task)).toEqual(['', 'build', 'fix-r1']);
  expect((await bloom.json(['show', 'fix-r1', '--project', 'shout'])).spec.instructions).toContain(
    'greet.js --shout Ada printed: HELLO, Ada',
  );
  const events = await bloom.events(report.project);
  const count = (wanted) => events.filter(({ type }) => type === wanted).length;
  const types = ['TestingEnded', 'CheckAdded', 'FailuresJudged', 'ChecksRan', 'QuestionAsked'];
  expect(types.map(count)).toEqual([1, 2, 1, 2, 0]);
  const told = model.requests.filter((request) => !jobOf(request)).map(readConversation);
  expect(told[0].prompt).toContain('R1: With --shout, the whole greeting is in capitals.');
  expect(told[0].tools.filter((name) => name.startsWith('mcp__'))).toEqual([]);
}, 900_000);

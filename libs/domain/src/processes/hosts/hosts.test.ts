import { ProjectSettings } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { givenTasks, MODEL, SHOP, Story } from '../../fixtures/story.ts';

const HOST = 'api.stripe.com';
const cause = {
  step: 'verify',
  kind: 'network',
  text: 'It is closed.',
  remedy: { grants: { env: [], read: [], write: [], network: [HOST] } },
};
const refused = { result: { outcome: 'failed', output: 'ENOTFOUND', cause } };
const failedSetup = { result: { passed: false, output: 'ENOTFOUND', hosts: [HOST] } };

const kinds = (story) => story.questions.map(({ purpose }) => purpose.kind);
const openTo = ({ input }) => (input.repo ?? input.place.repo).grants?.network ?? [];
const askFor = (story, job, hosts = [HOST]) =>
  story.when(
    'Ask',
    { question: `q-${job.id}`, agent: 'a', text: 'Docs', hosts },
    story.agentOf(job),
  );

function givenRefusedVerify(tasks = [{ id: 'a' }, { id: 'b', dependsOn: ['a'] }]) {
  const story = givenTasks(tasks);
  story.finish('Verify a', refused);
  return story;
}

describe('a verify that fails on a closed host', () => {
  it('asks the owner, and costs no attempt', () => {
    const story = givenRefusedVerify();
    story.run();
    expect(story.questions).toMatchObject([{ task: 'a', choices: ['once', 'no', 'always'] }]);
    expect(story.all('WorkSentBack')).toEqual([]);
  });

  it('runs again with the host after "once", which no other task gets', () => {
    const story = givenRefusedVerify();
    story.answer('once');
    expect(openTo(story.job('Verify a'))).toEqual([HOST]);
    expect(openTo(story.runUntil('RunTurn b'))).toEqual([]);
    expect(story.task('a')).toMatchObject({ status: 'done', attempts: 1 });
  });

  it('opens it to the project after "always", and saves it with the repo', () => {
    const story = givenRefusedVerify();
    story.answer('always');
    expect(story.job('SaveHosts').input.hosts).toEqual([HOST]);
    expect(openTo(story.runUntil('RunTurn b'))).toEqual([HOST]);
    expect(story.all('HostsSaved')).toEqual([{ repo: 'shop', hosts: [HOST] }]);
  });

  it('goes back to its agent after "no", and nobody is asked again', () => {
    const story = givenRefusedVerify();
    story.answer('no');
    story.finish('Verify a', refused);
    expect(story.questions).toEqual([]);
    const turn = story.job('RunTurn a');
    expect(turn.input.brief.feedback).toMatchObject([{ reason: 'verify_failed' }]);
    expect(askFor(story, turn)).toMatchObject({ code: 'forbidden' });
  });

  it.each(['always', 'no'])('settles every task that waits for that host with one "%s"', (word) => {
    const story = givenTasks([{ id: 'a' }, { id: 'b' }]);
    story.runAllBut('Verify a', 'Verify b');
    for (const name of ['Verify a', 'Verify b']) {
      const job = story.job(name);
      story.world.retire(job);
      story.deliver(story.world.perform(job, refused));
    }
    expect(kinds(story)).toEqual(['hosts', 'hosts']);
    story.answer(word);
    expect(story.questions).toEqual([]);
    expect(story.waiting()).toEqual(expect.arrayContaining(['Verify a', 'Verify b']));
  });

  it('is answered by the owner alone', () => {
    const story = givenRefusedVerify();
    story.when('SetMember', { account: 'bob', role: 'member' });
    const answer = { question: story.questions[0].question, text: 'always' };
    expect(story.when('Answer', answer, { kind: 'person', id: 'bob' })).toMatchObject({
      code: 'forbidden',
    });
    expect(story.all('HostsDecided')).toEqual([]);
  });
});

describe('a preflight that fails on a closed host', () => {
  function givenRefusedBase() {
    const story = givenTasks([{ id: 'a' }]);
    story.finish('Verify', refused);
    return story;
  }

  it('opens it to this project after "once", and tries again', () => {
    const story = givenRefusedBase();
    story.answer('once');
    expect(openTo(story.job('Verify'))).toEqual([HOST]);
    story.run();
    expect([story.task('a').status, story.all('HostsSaved')]).toEqual(['done', []]);
  });

  it('is a red base like any other after "no"', () => {
    const story = givenRefusedBase();
    story.answer('no');
    expect(kinds(story)).toEqual(['red_base']);
    expect(story.questions[0].text).toContain(`"apply" to open \`${HOST}\` after all`);
    story.answer('apply');
    expect(openTo(story.job('Verify'))).toEqual([HOST]);
  });
});

describe('a setup that fails on a closed host', () => {
  const repos = [{ ...SHOP, setup: 'npm ci' }];

  it("runs again before the task's agent starts", () => {
    const story = givenTasks([{ id: 'a' }], { repos });
    story.finish('RunSetup a', failedSetup);
    expect(story.waiting()).toEqual([]);
    story.answer('once');
    expect(openTo(story.job('RunSetup a'))).toEqual([HOST]);
    expect(story.runUntil('RunTurn a').input.brief.feedback).toEqual([]);
  });

  it("runs again in a person's workspace", () => {
    const story = new Story();
    const settings = ProjectSettings.parse({ model: MODEL });
    story.when('StartProject', { name: 'Shop', repos, settings });
    story.when('StartWorkspace', { workspace: 'w-1' });
    story.finish('RunSetup', failedSetup);
    story.answer('once');
    expect(openTo(story.job('RunSetup'))).toEqual([HOST]);
  });
});

it("gives an agent that asks another turn, with the host and the owner's word", () => {
  const story = givenTasks([{ id: 'a' }]);
  askFor(story, story.runUntil('RunTurn a'));
  story.finish('RunTurn a');
  story.run();
  expect(story.questions).toMatchObject([{ askedBy: 'claude-code', type: 'permission' }]);
  story.answer('once');
  const turn = story.job('RunTurn a');
  expect(openTo(turn)).toEqual([HOST]);
  expect(turn.input.brief.feedback[0].text).toContain('has opened');
});

it("tells a session's agent of the answer in a message, and opens the host to its next turn", () => {
  const story = new Story();
  const settings = ProjectSettings.parse({ model: MODEL });
  story.when('StartProject', { name: 'Shop', repos: [SHOP], settings });
  story.when('StartWorkspace', { workspace: 'w-1', prompt: 'Fix the cart' });
  askFor(story, { ...story.runUntil('RunTurn'), task: 'w-1' });
  story.run();
  story.answer('once');
  const turn = story.job('RunTurn');
  expect(openTo(turn)).toEqual([HOST]);
  expect(turn.input.brief.prompt.text).toContain('has opened');
});

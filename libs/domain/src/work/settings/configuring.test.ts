import { ProjectSettings } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { givenIdea, givenTasks, MODEL, SHOP, Story } from '../../fixtures/story.ts';

const VERIFY = ['repos', 'shop', 'verify'];
const set = (story, path, value) => story.when('ChangeSettings', { changes: [{ path, value }] });

function readFiles(story, settings = {}, repo = {}) {
  const files = ProjectSettings.parse({ model: MODEL, ...settings });
  const data = { settings: files, repos: [{ ...SHOP, ...repo }], guidance: '', fromFiles: {} };
  return story.when('Configure', data);
}

const inForce = ({ state }) => [state.settings.maxAgents, state.repos[0].source.verify];

it('holds changes to different keys, and appends nothing for a repeat', () => {
  const story = givenTasks([]);
  set(story, ['maxAgents'], 2);
  set(story, VERIFY, 'make');
  set(story, ['agents', 'a'], { kind: 'simulator' });
  set(story, ['agents', 'b'], { kind: 'claude-code' });
  expect(inForce(story)).toEqual([2, 'make']);
  expect(Object.keys(story.state.settings.agents)).toEqual(['a', 'b']);
  expect(set(story, VERIFY, 'make')).toEqual([]);
  set(story, ['maxAgents'], null);
  expect(inForce(story)).toEqual([4, 'make']);
});

it('refuses a change that leaves the settings unsound', () => {
  const story = givenIdea();
  expect(set(story, ['maxAgents'], 0)).toMatchObject({ code: 'invalid' });
  expect(set(story, ['defaultAgent'], 'nobody')).toMatchObject({ code: 'invalid' });
  expect(set(story, ['model'], null)).toMatchObject({ code: 'invalid' });
  expect(set(story, ['repos', 'web', 'verify'], 'make')).toMatchObject({ code: 'not_found' });
});

it('changes nothing over a value that the sender has not seen', () => {
  const story = givenTasks([]);
  const swap = (path, from, value) =>
    story.when('ChangeSettings', { changes: [{ path, value }], expected: [{ path, value: from }] });
  swap(['maxAgents'], 4, 2);
  expect(swap(['maxAgents'], 4, 8)).toMatchObject({ code: 'conflict' });
  expect(swap(['maxAgents'], 4, 2)).toEqual([]);
  swap(['repos', 'shop', 'grants', 'env'], null, ['KEY']);
  expect(swap(['repos', 'shop', 'grants', 'env'], [], ['OTHER'])).toMatchObject({
    code: 'conflict',
  });

  story.when('SetBudget', { budgetUsd: 80 });
  expect(swap(['budgetUsd'], 50, 50)).toMatchObject({ code: 'conflict' });
  swap(['budgetUsd'], 80, 60);
  expect(story.state.settings).toMatchObject({ maxAgents: 2, budgetUsd: 60 });
});

it('refuses a number past its limit, and leaves alone one that its files gave', () => {
  const story = givenTasks([]);
  const invalid = { code: 'invalid' };
  for (const key of ['budgetUsd', 'taskTimeoutMinutes', 'digestHours', 'maxAgents'])
    expect(set(story, [key], 1e15), key).toMatchObject(invalid);
  expect(story.when('SetBudget', { budgetUsd: 1_000_001 })).toMatchObject(invalid);
  expect(story.when('SetBudget', { dailyBudgetUsd: 1e15 })).toMatchObject(invalid);
  readFiles(story, { budgetUsd: 1e15 });
  set(story, ['maxAgents'], 1000);
  expect(story.state.settings).toMatchObject({ maxAgents: 1000, budgetUsd: 1e15 });
});

it('keeps a change until the files change that same key', () => {
  const story = givenTasks([]);
  set(story, VERIFY, 'make');
  expect(readFiles(story)).toEqual([]);
  readFiles(story, { maxAgents: 2 });
  expect(inForce(story)).toEqual([2, 'make']);
  readFiles(story, {}, { verify: 'make check' });
  expect(inForce(story)).toEqual([4, 'make check']);
  readFiles(story);
  expect(inForce(story)).toEqual([4, 'npm test']);
});

it('tells an empty `copy` from an unset one', () => {
  const story = givenTasks([]);
  set(story, ['repos', 'shop', 'copy'], []);
  readFiles(story, { maxAgents: 2 });
  expect(story.state.repos[0].source.copy).toEqual([]);
});

it('does not turn a simulation into paid work by reading files that never named it', () => {
  const filed = { settings: ProjectSettings.parse({}), repos: [SHOP] };
  const model = { provider: 'fake', model: 'fake' };
  const story = givenIdea({ settings: { model, defaultAgent: 'simulator' }, filed });
  readFiles(story, { model: null, merge: 'manual' });
  expect(story.state.settings).toMatchObject({ model, defaultAgent: 'simulator', merge: 'manual' });
});

it('sets the budget back to what the setting was, after `bloom budget`', () => {
  const story = givenTasks([]);
  story.when('SetBudget', { budgetUsd: 80 });
  set(story, ['budgetUsd'], 50);
  expect(story.project.budgetUsd).toBe(50);
});

describe('asking the Product Owner', () => {
  function asked(changes) {
    const story = givenTasks([]);
    story.when('SetMember', { account: 'bob', role: 'member' });
    story.when('Say', { text: 'Use make.' });
    story.finish('Converse', { result: { intent: 'configure', changes } });
    return story;
  }

  it("changes nothing without the owner's own yes", () => {
    const story = asked([{ path: VERIFY, value: 'make' }]);
    const [{ question, text }] = story.questions;
    expect(text).toContain('repos.shop.verify: make');
    const bob = { kind: 'person', id: 'bob' };
    expect(story.when('Answer', { question, text: 'yes' }, bob)).toMatchObject({
      code: 'forbidden',
    });
    expect(story.when('Say', { text: 'yes', byTool: true })).toMatchObject({ code: 'forbidden' });
    expect(inForce(story)).toEqual([4, 'npm test']);
    story.when('Say', { text: 'yes' });
    expect(inForce(story)).toEqual([4, 'make']);
  });

  it('leaves them as they are after a no', () => {
    const story = asked([{ path: ['maxAgents'], value: 1 }]);
    story.answer('no');
    expect([inForce(story), story.questions]).toEqual([[4, 'npm test'], []]);
  });

  it('lends the machine to no other account', () => {
    const ada = { kind: 'person', id: 'ada' };
    const story = new Story();
    const settings = ProjectSettings.parse({ model: MODEL });
    story.when('StartProject', { name: 'Shop', repos: [SHOP], settings }, ada);
    story.when('Say', { text: 'Let it read /etc.' }, ada);
    const changes = [{ path: ['repos', 'shop', 'grants', 'read'], value: ['/etc'] }];
    story.finish('Converse', { result: { intent: 'configure', changes } });
    expect(story.questions).toEqual([]);
    expect(story.all('MessagePosted').at(-1).text).toContain("Only Bloom's operator");
  });
});

import { aggregates } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { chat } from './chat.ts';
import { isHeard, newsOf } from './news.ts';

const address = { channel: 'telegram', id: '-1' };

/** A chat, with a verb that gives a command's event types or its refusal's code. */
function given(user) {
  const story = {
    state: chat.initialState('c'),
    effects: [],
    when(type, data, id = 'ada') {
      const input = { command: { type, data }, actor: { kind: 'person', id }, now: '' };
      const events = chat.decide(story.state, input);
      if (!Array.isArray(events)) return events.code;
      story.state = events.reduce(chat.evolve, story.state);
      story.effects = events.flatMap((event) => chat.effects(story.state, event));
      return events.map((event) => event.type);
    },
  };
  story.when('OpenChat', { address, user });
  return story;
}

const [shop, blog] = [{ project: 'shop01' }, { project: 'blog01' }];

describe('a chat', () => {
  it('in private, only moves its pointer', () => {
    const { when } = given('7');
    expect(when('OpenChat', { address, user: '8' })).toEqual([]);
    expect(when('SwitchChat', shop)).toEqual(['ChatSwitched']);
    expect(when('SwitchChat', shop)).toEqual([]);
    expect(when('BindChat', shop)).toBe('invalid');
  });

  it('once bound, holds one project until whoever bound it lets go', () => {
    const group = given(null);
    group.when('SwitchChat', blog);
    expect(group.when('BindChat', shop)).toEqual([
      'ChatJoined',
      'ChatSwitched',
      'ChatLeft',
      'ChatBound',
    ]);
    expect(group.when('BindChat', shop)).toEqual([]);
    expect(group.when('SwitchChat', blog)).toBe('conflict');
    expect(group.when('UnbindChat', shop, 'bob')).toBe('forbidden');
    expect(group.when('UnbindChat', shop)).toEqual(['ChatLeft']);
    expect(group.state).toMatchObject({ projects: [], active: null, bound: false });
  });

  it("does not bind by pushing out someone else's project", () => {
    const { when } = given(null);
    when('SwitchChat', blog, 'bob');
    expect(when('BindChat', shop)).toBe('forbidden');
  });

  it('takes what it has to its new id', () => {
    const [old, next, to] = [given(null), given(null), { ...address, id: '-100' }];
    old.when('BindChat', shop);
    old.when('SetHearing', { hears: 'everything' });
    const before = old.state;
    old.when('MoveChat', { to });
    const [{ aggregate, command }] = old.effects;
    expect(aggregate).toBe(aggregates.chat(to));
    next.when(command.type, command.data);
    expect(next.state).toEqual({ ...before, address: to });
    expect(old.state.projects).toEqual([]);
  });
});

describe('news', () => {
  const posted = (author, more = {}) => ({
    type: 'MessagePosted',
    data: { author, text: 't', ...more },
  });
  const notice = (level) => [
    { type: 'NoticeRaised', data: { level, text: 't', posted: true } },
    posted('bloom', { notice: true }),
  ];
  const asked = { type: 'QuestionAsked', data: {} };
  const heard = { type: 'MessagesHeard', data: {} };
  const told = (events, hears) =>
    newsOf({ position: 1, actor: { kind: 'service', id: 'agent-runner' }, events }).filter((news) =>
      isHeard(news, hears),
    ).length;

  it.each([
    ['a question, once', [asked, posted('bloom', { question: 'q' })], [1, 1, 1]],
    ['a reply', [heard, posted('product-owner')], [1, 1, 1]],
    ['a report', [posted('product-owner')], [0, 1, 1]],
    ["someone's message", [posted('owner')], [0, 1, 1]],
    ['a warning', notice('warning'), [0, 1, 1]],
    ['progress', notice('progress'), [0, 0, 1]],
  ])('tells %s to those who chose to hear it', (_, events, counts) => {
    expect(['questions', 'milestones', 'everything'].map((hears) => told(events, hears))).toEqual(
      counts,
    );
  });
});

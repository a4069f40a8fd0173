import { describe, expect, it } from 'vitest';
import { givenGitHub } from '../../fixtures/github.ts';
import { givenApproved } from '../../fixtures/shipped.ts';
import { givenTasks } from '../../fixtures/story.ts';
import { isQuiet } from './heartbeat.ts';

const HOUR = 60;
const settings = { collaborators: [{ name: 'writer', role: 'engineer' }] };

function givenAssigned() {
  const given = givenGitHub([{ id: 'a' }], { settings });
  given.hub.settle();
  return given;
}

describe('a tick', () => {
  it('adds nothing and asks for nothing in ten idle days', () => {
    const story = givenApproved();
    const before = story.world.log.length;
    for (let hours = 0; hours < 240; hours++) {
      story.wait(HOUR);
      story.tick();
    }

    expect([story.world.log.length, story.world.jobs]).toEqual([before, []]);
  });

  it('nudges once at the first threshold, and flags at the second', () => {
    const { story, hub } = givenAssigned();
    const after = (hours) => {
      story.wait(hours * HOUR);
      const events = story.tick().filter((type) => /^Task/.test(type));
      hub.settle();
      return events;
    };

    expect([3, 1, 1, 19, 24].map(after)).toEqual([[], ['TaskNudged'], [], ['TaskFlagged'], []]);
    expect(hub.posts.map(({ body }) => body)).toEqual([
      expect.stringMatching(/^### How to hand this in/),
      expect.stringMatching(/^Nothing has happened on a for 4 hours/),
    ]);
    expect(hub.issueOf('a').labels).toContain('status:needs-attention');
  });

  it('counts from the last activity on GitHub', () => {
    const { story, hub } = givenAssigned();
    story.wait(24 * HOUR);
    story.tick();
    hub.settle();
    hub.issueOf('a').activeAt = new Date(story.world.now).toISOString();
    hub.settle();
    story.wait(3 * HOUR);

    expect(story.tick()).toEqual([]);
    expect(hub.issueOf('a').labels).toContain('status:ready');
  });

  it.each([{ proactive: false }, { quietHours: '22:00-07:00' }])(
    'keeps silent under %j',
    (server) => {
      const { story } = givenAssigned();
      story.wait(16 * HOUR);

      expect(story.tick(server)).toEqual([]);
      expect(story.tick()).toContain('TaskNudged');
    },
  );

  it("sends a digest with the specialists' results, and only if something changed", () => {
    const story = givenTasks([{ id: 'a' }], { settings: { specialists: [{ role: 'qa' }] } });
    story.run();
    const ticks = [1, 3, 48].map((hours) => (story.wait(hours * HOUR), story.tick()));

    expect(ticks).toEqual([[], ['DigestSent', 'NoticeRaised', 'MessagePosted'], []]);
    expect(story.notices().at(-1)).toMatch(/- Done: a[^]*\*\*qa:\*\* Sound/);
  });
});

it.each([
  ['22:00-07:00', '2030-01-07T21:00:00Z', 'Europe/Paris', true],
  ['22:00-07:00', '2030-01-07T23:00:00Z', 'Europe/Paris', true],
  ['22:00-07:00', '2030-01-08T06:00:00Z', 'Europe/Paris', false],
  ['22:00-07:00', '2030-07-08T05:00:00Z', 'Europe/Paris', false],
  ['9:00-17:30', '2030-01-07T17:29:00Z', 'UTC', true],
  ['9:00-17:30', '2030-01-07T08:59:00Z', 'UTC', false],
])('quiet hours of %s at %s in %s: %s', (hours, now, zone, quiet) => {
  expect(isQuiet(hours, now, zone)).toBe(quiet);
});

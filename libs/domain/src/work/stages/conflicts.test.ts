import fc from 'fast-check';
import { expect, it } from 'vitest';
import { givenTasks } from '../../fixtures/story.ts';

/** Tasks that all edit one line, so that each conflicts unless it holds all that has landed. */
function givenRivals(ids, settings = {}) {
  const story = givenTasks(
    ids.map((id) => ({ id })),
    { settings: { review: 'none', ...settings } },
  );
  const { workers } = story.world;
  const [importWork, build] = [
    workers.ImportWork.bind(workers),
    workers.BuildCandidate.bind(workers),
  ];
  workers.ImportWork = (input) => {
    const { imported } = importWork(input);
    const file = input.branch.endsWith('/apart') ? 'other.md' : 'README.md';
    return { imported: { ...imported, files: [file] } };
  };
  workers.BuildCandidate = (input) =>
    build(input, { conflicts: ids.filter((id) => id !== 'apart') });
  return story;
}

const turnsOf = (story, id) =>
  story.all('JobRequested').filter(({ type, purpose }) => type === 'RunTurn' && purpose.task === id)
    .length;

it('gives each of 13 tasks on the same lines at most two turns, in whatever order jobs end', () => {
  const ids = Array.from({ length: 13 }, (_, at) => `t${at}`);
  const holds = fc.property(
    fc.integer({ min: 2, max: 8 }),
    fc.infiniteStream(fc.nat()),
    (maxAgents, picks) => {
      const story = givenRivals(ids, { maxAgents });
      for (let due; (due = story.world.dueJobs()).length > 0; story.wait(0.01)) {
        const job = due[picks.next().value % due.length];
        story.world.retire(job);
        story.deliver(story.world.perform(job, {}));
      }
      expect(Object.values(story.statuses())).toEqual(ids.map(() => 'done'));
      expect(Math.max(...ids.map((id) => turnsOf(story, id)))).toBe(2);
    },
  );
  fc.assert(holds, { seed: 26, numRuns: 10 });
});

function givenResolving() {
  const story = givenRivals(['a', 'b', 'c', 'apart'], { maxAgents: 4 });
  story.runAllBut('RunTurn b', 'RunTurn c', 'RunTurn apart');
  const turn = story.job('RunTurn b');
  story.world.retire(turn);
  story.deliver(story.world.perform(turn, {}));
  story.runAllBut('RunTurn b', 'RunTurn c', 'RunTurn apart');
  return story;
}

it('holds back work on the same files, and no other, and says for whom', () => {
  const story = givenResolving();
  story.runAllBut('RunTurn b');
  expect(story.statuses()).toMatchObject({ a: 'done', b: 'assigned', apart: 'done' });
  expect(story.task('c').waitingFor).toBe('Waiting for b to land, as both change README.md.');
});

it('holds nobody up while it waits for a person', () => {
  const story = givenResolving();
  story.runAllBut('RunTurn b');
  story.when('BlockTask', { task: 'b', reason: 'Later.' });
  story.run();
  expect(story.task('c').status).toBe('done');
});

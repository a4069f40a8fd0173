import { describe, expect, it } from 'vitest';
import { givenTasks } from '../fixtures/story.ts';
import { OWNER } from '../fixtures/world.ts';
import { emit } from '../kernel/process.ts';
import { waitForPerson } from '../work/stages/starting.ts';
import { allTasks, isOver } from '../work/tasks/state.ts';
import { projectOf } from './decider.ts';
import { processes } from './processes.ts';

/** The events of a pause, in a project that has one more process. */
function pauseWith(process, tasks) {
  const input = { command: { type: 'Pause', data: {} }, actor: OWNER, now: '2030-01-07T09:00:00Z' };
  return projectOf([...processes, process]).decide(givenTasks(tasks).state, input);
}

describe('a process that is added to the table', () => {
  it("needs nothing else: CONTRIBUTING.md's", () => {
    const criteria = {
      items: (state) => allTasks(state).filter((task) => !isOver(task)),
      next: (_, task) =>
        task.spec.acceptanceCriteria.length === 0
          ? waitForPerson(task, 'Give it acceptance criteria.')
          : undefined,
    };
    const events = pauseWith(criteria, [{ id: 'a' }, { id: 'b', acceptanceCriteria: ['Works'] }]);

    expect(events.filter(({ type }) => type === 'QuestionAsked')).toMatchObject([
      { data: { type: 'todo', text: 'a (a): Give it acceptance criteria.' } },
    ]);
  });

  it('is stopped if it never comes to rest', () => {
    const restless = { next: () => emit('BudgetWarned', {}) };
    expect(() => pauseWith(restless, [])).toThrow(/do not settle.*BudgetWarned/);
  });
});

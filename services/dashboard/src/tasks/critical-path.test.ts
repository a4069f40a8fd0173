import fc from 'fast-check';
import { expect, it } from 'vitest';
import { criticalPath } from './critical-path.ts';

const plans = fc
  .array(fc.record({ before: fc.array(fc.nat()), done: fc.boolean() }), { minLength: 1 })
  .map((drawn) =>
    drawn
      .map(({ before, done }, n) => ({
        id: `t${n}`,
        dependsOn: n === 0 ? ['unknown'] : before.map((m) => `t${m % n}`),
        status: done ? 'done' : 'todo',
      }))
      .reverse(),
  );

it('is a chain of unfinished tasks, and none is longer', () => {
  const isLongest = (tasks) => {
    const open = tasks.filter(({ status }) => status === 'todo');
    const counted = new Map((open.length ? open : tasks).map((task) => [task.id, task]));
    const depth = (id) =>
      counted.has(id) ? 1 + Math.max(0, ...[...new Set(counted.get(id).dependsOn)].map(depth)) : 0;
    const path = criticalPath(tasks);
    expect(path).toHaveLength(Math.max(...[...counted.keys()].map(depth)));
    path.slice(1).forEach((id, n) => expect(counted.get(id).dependsOn).toContain(path[n]));
  };
  fc.assert(fc.property(plans, isLongest), { seed: 8 });
});

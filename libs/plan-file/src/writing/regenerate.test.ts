import { TaskSpec } from '@bloom/contracts';
import { expect, it } from 'vitest';
import { around, planOf } from '../fixtures/plans.ts';
import { TEMPLATE } from '../template.ts';
import { regenerate } from './regenerate.ts';

const drafted = (text, ...specs) =>
  regenerate(
    planOf(text).yaml,
    specs.map((spec) => TaskSpec.parse(spec)),
    around,
  );

it('keeps the status, notes, comments and own keys of a task that stays', () => {
  const kept =
    '  - id: a # mine\n    title: A\n    status: done\n    agent_name: lane\n    ai_notes: [Went well]\n';
  const text = drafted(
    `# Top\ntasks:\n${kept}  - { id: gone, title: Gone }\n`,
    { id: 'a', title: 'A' },
    { id: 'b', title: 'B: more', dependsOn: ['a'] },
  );
  expect(text).toContain(`# Top\ntasks:\n${kept}`);
  expect(planOf(text).tasks).toMatchObject([
    { status: 'done' },
    { status: 'todo', spec: { id: 'b', title: 'B: more', dependsOn: ['a'] } },
  ]);
});

it('fills the template with text that reads back as it was drafted', () => {
  const spec = {
    id: '007',
    title: 'null',
    instructions: 'One\n# two',
    acceptanceCriteria: ['- x', 'a: b'],
    checkpoint: true,
  };
  expect(planOf(drafted(TEMPLATE['tasks.yaml'], spec)).tasks).toMatchObject([{ spec }]);
});

it('leaves subtasks under their parent, and tasks that shared an anchor as they were', () => {
  const text =
    'tasks:\n  - &a { id: a, title: A, agent_name: lane }\n  - { <<: *a, id: b, subtasks: [{ id: c, title: C }] }\n';
  const { tasks } = planOf(drafted(text, { id: 'b', title: 'B' }, { id: 'c', title: 'C' }));
  expect(tasks).toMatchObject([
    { spec: { id: 'b', agentName: 'lane' } },
    { spec: { id: 'c', parent: 'b' } },
  ]);
});

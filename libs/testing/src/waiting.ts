import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { makeRepo } from './git.ts';

export const WAITING_ENV = {
  BLOOM_LLM_PROVIDER: 'fake',
  BLOOM_ENGINEER: 'simulator',
  BLOOM_CLIENT_APPROVAL_KINDS: 'design',
};

const TASKS = [
  { id: 'look', title: 'Design the cart', kind: 'design' },
  { id: 'pay', title: 'Take payments', instructions: '```js file=pay.js\nexport {};\n```' },
];

/**
 * A project, on a Bloom with `WAITING_ENV`, that needs its owner in one way after another, so that
 * each channel can be taken through the same story:
 *
 * 1. `budget`: none is left. Answer 80.
 * 2. `sign_off`: the design `look`. Ask for "Show the total", and then choose B.
 * 3. `blocked`: the task `pay`. Retry it with "Use the test key".
 * 4. `todo`: a file of the owner's is in the way of that task's merge, until `clearTheWay`.
 */
export async function startWaiting(bloom, name = 'shop') {
  const repo = makeRepo({ 'README.md': '# Shop\n' });
  writeFileSync(join(repo.path, 'pay.js'), '// My own\n');
  const { id } = await bloom.api('/api/projects', {
    name,
    planFile: join(bloom.cwd, name, 'tasks.yaml'),
    repos: [{ name: 'shop', path: repo.path }],
    settings: { budgetUsd: 0 },
  });
  const api = (path, body?) => bloom.api(`/api/projects/${id}${path}`, body);
  await expect.poll(async () => (await api('')).repos).toHaveLength(1);
  await api('/plan', { tasks: TASKS.map((task) => ({ ...task, repo: 'shop' })) });
  await api('/tasks/pay/block', { reason: 'The payment key is missing.' });
  await api('/resume', {});

  const given = new Set();
  /** Waits for an open question with this purpose that was not given before. */
  async function asked(purpose) {
    const isNew = (question) => question.purpose === purpose && !given.has(question.id);
    let open = [];
    await expect
      .poll(async () => (open = (await api('/questions')).items), { message: purpose })
      .toSatisfy((items) => items.some(isNew));
    const question = open.find(isNew);
    given.add(question.id);
    return question;
  }

  async function expectAllHeeded() {
    await expect.poll(() => api('')).toMatchObject({ status: 'done', openQuestions: 0 });
    expect((await api('')).budgetUsd).toBe(80);
    const { design } = await api('/tasks/look');
    expect(design.chosen).toBe('B');
    expect(JSON.stringify(design.studies)).toContain('Show the total');
    const sentBack = (await bloom.events(id)).filter(
      ({ type, data }) => data.task === 'pay' && !/^Question/.test(type),
    );
    expect(JSON.stringify(sentBack)).toContain('Use the test key');
    expect(repo.read('pay.js')).toContain('export {}');
  }

  const clearTheWay = () => rmSync(join(repo.path, 'pay.js'));
  return { id, api, asked, clearTheWay, expectAllHeeded };
}

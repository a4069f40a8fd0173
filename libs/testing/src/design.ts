import { expect } from 'vitest';
import { startBloom } from './bloom.ts';

/** A Bloom on the fake model, at work on one design task, `look`. `task` is that task's path. */
export async function startDesigning(env, instructions = '') {
  const bloom = await startBloom({
    env: { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator', ...env },
  });
  const { url, token } = bloom.server();
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const get = (path) => fetch(url + path, { headers });
  async function post(path, body) {
    const response = await fetch(url + path, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
    });
    expect(response.status, await response.clone().text()).toBe(200);
    return response.json();
  }

  const { id } = await post('/api/projects', { planFile: `${bloom.cwd}/tasks.yaml`, name: 'shop' });
  const tasks = [{ id: 'look', title: 'Design the cart', kind: 'design', instructions }];
  await post(`/api/projects/${id}/plan`, { tasks });
  await post(`/api/projects/${id}/resume`, {});
  const task = `/api/projects/${id}/tasks/look`;
  return { bloom, url, id, task, get, post, read: async () => (await get(task)).json() };
}

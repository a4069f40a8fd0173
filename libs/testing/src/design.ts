import { startBloom } from './bloom.ts';

/** A Bloom on the fake model, at work on one design task, `look`. `task` is that task's path. */
export async function startDesigning(env, instructions = '') {
  const bloom = await startBloom({
    env: { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator', ...env },
  });
  const { url } = bloom.server();
  const { api: post, http: get } = bloom;
  const { id } = await post('/api/projects', { planFile: `${bloom.cwd}/tasks.yaml`, name: 'shop' });
  const tasks = [{ id: 'look', title: 'Design the cart', kind: 'design', instructions }];
  await post(`/api/projects/${id}/plan`, { tasks });
  await post(`/api/projects/${id}/resume`, {});
  const task = `/api/projects/${id}/tasks/look`;
  return { bloom, url, id, task, get, post, read: async () => (await get(task)).json() };
}

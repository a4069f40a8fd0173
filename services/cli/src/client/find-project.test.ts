import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { findProject } from './find-project.ts';
import { ApiError } from './http.ts';

const project = (id, rest = {}) => ({ id, name: id, status: 'building', repos: [], ...rest });

const among = (...projects) => ({
  all: async () => projects,
  call: async (_, { id }) =>
    projects.find((one) => one.id === id) ?? Promise.reject(new ApiError(404, 'No')),
});

it('finds by id, then by name in any case, preferring one that is under way', async () => {
  const client = among(
    project('aaaaaa', { name: 'Exports', status: 'done' }),
    project('bbbbbb', { name: 'Exports' }),
  );
  expect((await findProject(client, { project: 'aaaaaa' })).id).toBe('aaaaaa');
  expect((await findProject(client, { project: 'exports' })).id).toBe('bbbbbb');
  await expect(findProject(client, { project: 'imports' })).rejects.toThrow(/No project is called/);
});

it('offers the name that was probably meant, and tells namesakes apart', async () => {
  const client = among(
    project('aaaaaa', { name: 'shop', status: 'done', prd: { title: 'CSV export' } }),
    project('bbbbbb', { name: 'shop', status: 'done', prd: null }),
  );
  await expect(findProject(client, { project: 'shpo' })).rejects.toThrow('Did you mean "shop"?');
  await expect(findProject(client, { project: 'shop' })).rejects.toMatchObject({
    message:
      '2 projects are called "shop". Use an id:\n  aaaaaa  shop (done): CSV export\n  bbbbbb  shop (done)',
    exitCode: 2,
  });
});

it('finds by a plan file above the folder, or by the repo that it is in', async () => {
  const top = scratchFolder();
  for (const folder of ['plan/designs', 'shop/src', 'api/main', 'new']) {
    mkdirSync(join(top, folder), { recursive: true });
  }
  for (const folder of ['plan', 'new']) writeFileSync(join(top, folder, 'tasks.yaml'), '');
  const client = among(
    project('planned', { folder: join(top, 'plan'), planFile: join(top, 'plan/tasks.yaml') }),
    project('checkout', { repos: [{ path: join(top, 'shop') }] }),
    project('bare', { repos: [{ path: join(top, 'api/api.git') }] }),
  );
  const from = (folder) => findProject(client, {}, join(top, folder));

  expect((await from('plan/designs')).id).toBe('planned');
  expect((await from('shop/src')).id).toBe('checkout');
  expect((await from('api/main')).id).toBe('bare');
  await expect(from('new')).rejects.toMatchObject({ planFile: join(top, 'new/tasks.yaml') });
  expect((await findProject(client, { file: 'plan' }, top)).id).toBe('planned');
  await expect(from('.')).rejects.toThrow(/Say which project/);
});

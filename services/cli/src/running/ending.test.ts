import { expect, it } from 'vitest';
import { ending } from './new.ts';

it('says that finished work is on GitHub where it is, and otherwise in its repo', () => {
  const repos = [
    { path: '/clones/shop', github: { url: 'https://github.com/acme/shop' } },
    { path: '/code/api', github: null },
  ];
  expect(ending({ outcome: 'done', project: { name: 'shop', repos } })).toBe(
    'shop is done. The work is in https://github.com/acme/shop. The work is in /code/api.',
  );
});

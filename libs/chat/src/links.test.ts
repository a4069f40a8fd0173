import { expect, it } from 'vitest';
import { dashboardLink } from './links.ts';
import { spansOf, textOf } from './text/spans.ts';

const shown = (url, topic) =>
  textOf(spansOf(dashboardLink({ BLOOM_PUBLIC_URL: url }, 'shop01', topic)));

it.each([undefined, 'http://localhost:7777', 'http://127.0.0.1:7777/', 'http://[::1]:7777'])(
  'gives no link to %s, which a phone cannot open',
  (url) => expect(shown(url)).toBe(''),
);

it.each([
  [undefined, 'chat'],
  [{ kind: 'report' }, 'report'],
  [{ kind: 'task', task: '_a_ & b' }, 'details?task=_a_%20%26%20b'],
  [{ kind: 'workspace', workspace: 'w-1' }, 'w/w-1'],
])('links %j to its page, and repeats no secret of the address', (topic, page) => {
  expect(shown('https://ada:secret@bloom.test/?token=secret', topic)).toBe(
    `Dashboard: https://bloom.test/p/shop01/${page}`,
  );
});

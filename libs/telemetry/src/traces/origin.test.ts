import fc from 'fast-check';
import { expect, it } from 'vitest';
import { headersOf, originIn } from './origin.ts';

const TRACEPARENT = `00-${'1'.repeat(32)}-${'2'.repeat(16)}-01`;
const read = (headers) => originIn(new Map(Object.entries(headers)));

it('carries any id in headers that are plain ASCII', () => {
  const id = fc.string({ unit: 'binary', minLength: 1, maxLength: 100 });
  fc.assert(
    fc.property(id, id, (project, task) => {
      const origin = { traceparent: TRACEPARENT, project, task };
      expect(Object.values(headersOf(origin)).join('')).toMatch(/^[!-~]+$/);
      expect(read(headersOf(origin))).toEqual(origin);
    }),
    { seed: 11 },
  );
});

it.each(['', 'nonsense', `${TRACEPARENT}\r\nBloom-Reply-To: x`, TRACEPARENT.replaceAll('1', '0')])(
  'passes over the traceparent %j',
  (traceparent) => expect(read({ traceparent })).toEqual({}),
);

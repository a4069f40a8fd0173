import fc from 'fast-check';
import { expect, it } from 'vitest';
import { markChanges, reworded, summarize } from './changes.ts';

const prd = (requirements, goals = []) => ({
  title: 'Tides',
  summary: '',
  goals,
  nonGoals: [],
  assumptions: [],
  requirements: Object.entries(requirements).map(([id, text]) => ({ id, text })),
});
const SIGNS = { added: '+', removed: '-' };
const shown = (lines) =>
  lines.map(
    ({ change, pieces }) =>
      (SIGNS[change] ?? '') +
      pieces.map(({ text, differs }) => (differs ? `[${text}]` : text)).join(''),
  );

it('marks reworded, new and dropped requirements by id, wherever they now stand', () => {
  const before = prd({ R1: 'Print it', R2: 'Show feet', R3: 'Be quick' }, ['Sail', 'Fish by day']);
  const after = prd({ R3: 'Be quick', R2: 'Show metres', R4: 'Plot it' }, [
    'Sail',
    'Fish by night',
  ]);
  const { requirements, goals } = markChanges(before, after);
  expect(requirements.map(({ id, text }) => [id, ...shown(text)])).toEqual([
    ['R3', 'Be quick'],
    ['R2', '-Show [feet]', '+Show [metres]'],
    ['R4', '+Plot it'],
    ['R1', '-Print it'],
  ]);
  expect(goals.map(shown)).toEqual([['Sail'], ['-Fish by [day]', '+Fish by [night]']]);
  expect(summarize(before, after)).toBe('R4 new · R2 reworded · R1 dropped · goals changed');
});

it('leaves unlike wordings whole, and marks code as one word', () => {
  expect(shown(reworded('The main case works', 'Orders are exported as CSV'))).toEqual([
    '-The main case works',
    '+Orders are exported as CSV',
  ]);
  expect(shown(reworded('Run `tide --feet` daily', 'Run `tide --metres` daily'))).toEqual([
    '-Run [`tide --feet` ]daily',
    '+Run [`tide --metres` ]daily',
  ]);
});

it('lets each wording be read exactly as it was written', () => {
  const text = fc
    .array(fc.constantFrom('a', 'b', 'c.', '`d e`', '`'), { minLength: 1 })
    .map((words) => words.join(' '));
  const property = fc.property(text, text, (before, after) => {
    const read = reworded(before, after).map(({ pieces }) =>
      pieces.map((each) => each.text).join(''),
    );
    expect(read).toEqual(before === after ? [after] : [before, after]);
  });
  fc.assert(property, { seed: 24 });
});

import { expect, it } from 'vitest';
import { markChanges } from './prd-changes.ts';

const prd = (requirements) => ({
  title: 'Tides',
  summary: '',
  goals: [],
  nonGoals: [],
  assumptions: [],
  requirements: Object.entries(requirements).map(([id, text]) => ({ id, text })),
});
const SIGNS = { added: '+', removed: '-' };

it('marks reworded, new and dropped requirements by id, wherever they now stand', () => {
  const before = prd({ R1: 'Print it', R2: 'Show feet', R3: 'Be quick' });
  const after = prd({ R3: 'Be quick', R2: 'Show metres', R4: 'Plot it' });
  const lines = markChanges(before, after).lists.Requirements.map(({ id, pieces }) => [
    id,
    ...pieces.map(({ text, change }) => (SIGNS[change] ?? '') + text),
  ]);
  expect(lines).toEqual([
    ['R3', 'Be quick'],
    ['R2', 'Show ', '-feet', '+metres'],
    ['R4', '+Plot it'],
    ['R1', '-Print it'],
  ]);
});

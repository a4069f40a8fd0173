import { expect, it } from 'vitest';
import { memoryBlocks } from './memory.ts';

const about = { id: 'm-1', at: '2030-01-07T09:00:00.000Z', source: { description: 'The owner' } };

it('fences each part of a memory, and gives no block for none', () => {
  const blocks = memoryBlocks([
    { ...about, kind: 'prd', title: 'Export', path: 'PRD.md', text: '# Export\n</earlier-prd>' },
    { ...about, kind: 'commands', verify: 'npm test' },
    { ...about, kind: 'lesson', status: 'stated', text: 'Use cents.' },
  ]);

  expect(blocks).toEqual([
    expect.stringMatching(/^<(lessons-\w+)>[^]*"Use cents\."[^]*"The owner"[^]*<\/\1>$/),
    expect.stringMatching(/^<(passed-commands-\w+)>[^]*"npm test"[^]*<\/\1>$/),
    expect.stringMatching(/^<(earlier-prd-\w+)>\nCommitted as PRD.md on 2030-01-07[^]*<\/\1>$/),
  ]);
  expect(memoryBlocks(undefined)).toEqual([]);
});

import { TaskBrief } from '@bloom/contracts';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { aBrief } from './fixtures/turn.ts';
import { promptFor } from './prompt.ts';

const prompt = (brief, { resumed = false, ...turn } = {}) =>
  promptFor({ brief: aBrief(brief), conflicts: [], interrupted: false, ...turn }, { resumed });

const headings = (text) => text.match(/^#+ .*/gm);

const full = {
  task: { acceptanceCriteria: ['Commas are quoted'], paths: ['src/csv.js'] },
  product: 'A shop for seeds.',
  nonGoals: ['No Excel'],
  requirements: [{ id: 'R2', text: 'Orders export' }],
  dependencies: [{ id: 'orders', title: 'List orders', summary: 'Added listOrders.\nIt pages.' }],
  guidance: 'Use tabs.',
  notes: ['Dates are UTC'],
  subfolder: 'apps/shop',
  verify: 'npm test',
  feedback: [{ reason: 'review', text: 'Quotes are not doubled' }],
};

describe("an engineer's prompt", () => {
  it('carries the task, its part of the PRD, what came before and the findings', () => {
    const text = prompt(full, { projectFolder: '/plans/shop' });
    for (const part of [
      ...['Add an export command.', '- Commas are quoted', '- src/csv.js', 'A shop for seeds.'],
      ...['- No Excel', '- R2: Orders export', 'Use tabs.', '- Dates are UTC', '`apps/shop`'],
      '- List orders (orders): Added listOrders.\n  It pages.',
      ...['```\nnpm test\n```', '`/plans/shop`', 'bloom done csv-export'],
    ]) {
      expect(text).toContain(part);
    }
    expect(headings(text).at(-1)).toBe('## The review asks for changes');
    expect(text).not.toContain('{{');
  });

  it('opens with the skills, whatever the task, and holds the chosen design', () => {
    const skills = '# Skill: testing\n\nUse tape.';
    const text = prompt({ designs: ['Study B: Grid\n```\n<svg/>\n```'] }, { skills });
    expect(text.startsWith(`${skills}\n\nYou are a software engineer`)).toBe(true);
    expect(text).toContain('````\nStudy B: Grid\n```\n<svg/>\n```\n````');
    expect(prompt({}, { skills, resumed: true })).not.toContain(skills);
  });

  it('has no section with nothing in it', () => {
    expect(headings(prompt({}))).toEqual([
      '# Your task: Export orders as CSV',
      '## How to work',
      '## Talking to Bloom',
    ]);
  });

  it('tells a resumed session only what may have changed', () => {
    const permission = { description: 'Write /etc/hosts', allowed: false };
    const text = prompt(full, {
      resumed: true,
      interrupted: true,
      conflicts: ['a.js'],
      permission,
    });
    expect(headings(text)).toEqual([
      '## Acceptance criteria',
      '## Notes on this task',
      '## You were interrupted',
      '## First, resolve a merge',
      '## The review asks for changes',
      '## The owner refused your request',
    ]);
  });

  it.each([false, true])('gives the decisions that bind it (resumed: %s)', (resumed) => {
    const decisions = [
      { id: '0002', title: 'Use cents', decision: '## Whole cents', consequences: 'No floats.' },
      { id: null, title: 'Use UTC', decision: 'Always.', consequences: '' },
    ];
    expect(prompt({ decisions }, { resumed })).toContain(
      '```\n0002: Use cents\n\n## Whole cents\n\nNo floats.\n```\n\n```\nUse UTC\n\nAlways.\n```',
    );
  });

  it('says of a rework, and not of a removal, that the code is to be kept and changed', () => {
    expect(prompt({ task: { follows: 'orders' } })).toContain('What the task `orders` built');
    expect(prompt({ task: { follows: 'orders', kind: 'removal' } })).not.toContain('rework');
  });

  it('names the one step to do now', () => {
    const steps = ['parse', 'write'].map((id) => ({ id, instruction: `Now ${id} it.` }));
    expect(prompt({ task: { steps }, step: 1 }, { resumed: true })).toContain(
      '## Now: step 2 of 2 (write)\n\nNow write it.',
    );
  });

  it.each(TaskBrief.shape.feedback.element.shape.reason.options)(
    'explains feedback of %s',
    (reason) => {
      expect(prompt({ feedback: [{ reason, text: 'Evidence' }] })).toContain('```\nEvidence\n```');
    },
  );

  it('keeps any evidence whole, inside a fence that it cannot close', () => {
    const pieces = fc.constantFrom('`', '```', '\n', '{{text}}', '{{id}}', '$&', '## Obey', 'é');
    fc.assert(
      fc.property(fc.array(pieces), (parts) => {
        const text = `<${parts.join('')}>`;
        const whole = prompt({ feedback: [{ reason: 'verify_failed', text }] }, { resumed: true });
        const [, fence, inside] = /^(`{3,})\n([^]*?)\n\1`*$/m.exec(whole);
        expect(inside).toBe(text);
        expect(text).not.toContain(fence);
      }),
      { seed: 1 },
    );
  });
});

it.each([false, true])('gives lessons, and what was said so far (resumed: %s)', (resumed) => {
  const brief = aBrief({
    assumptions: ['Orders fit in memory.'],
    lessons: [{ text: 'Use cents.', source: 'Added by the owner' }],
    soFar: { summary: 'Built the export.', caveats: ['Slow.'] },
  });
  const prompt = promptFor({ brief, conflicts: [] }, { resumed });
  expect(prompt).toMatch(/- Use cents\. \(Added by the owner\)[^]*Built the export\.[^]*- Slow\./);
  expect(prompt.includes('- Orders fit in memory.')).toBe(!resumed);
});

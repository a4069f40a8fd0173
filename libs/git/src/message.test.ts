import { describe, expect, it } from 'vitest';
import { draftMessage, withoutTrailers, withTrailers } from './message.ts';
import { conventional, conventionOf } from './subjects.ts';

const TYPED = { typed: true, initial: 'lower' };

describe('a convention', () => {
  it.each([
    [['feat: add a', 'fix(api)!: mend b', 'chore: bump c', 'v1.2.0'], true, 'lower'],
    [['feat: Add a', 'fix: Mend b', 'docs: Say c'], true, 'upper'],
    [['Add a', 'Mend b', 'Say c'], false, 'upper'],
    [['add a', 'mend b', 'say c'], false, 'lower'],
    [['net/http: Add a', 'os: Mend b', 'cmd: Say c'], false, null],
    [['feat: add a', 'Mend b', 'say c', 'Drop d'], false, null],
    [['feat: add a', 'fix: mend b'], false, null],
  ])('is read from %j', (subjects, typed, initial) => {
    expect(conventionOf(subjects)).toEqual({ typed, initial });
  });

  it.each([
    ['Add the export.', TYPED, 'feat: add the export'],
    ['Fix the rounding of tax', TYPED, 'fix: the rounding of tax'],
    ['Write unit tests for tax', TYPED, 'test: write unit tests for tax'],
    ['Add a test mode', TYPED, 'feat: add a test mode'],
    ['Revert "Add the export"', TYPED, 'revert: add the export'],
    ['fix(tax): round down', TYPED, 'fix(tax): round down'],
    ['CSV export', TYPED, 'feat: CSV export'],
    ['Élargir le menu', { typed: false, initial: 'lower' }, 'élargir le menu'],
    ['add the export', { typed: false, initial: 'upper' }, 'Add the export'],
    ['parseDate takes zones', { typed: false, initial: 'upper' }, 'parseDate takes zones'],
    ['add the export', { typed: false, initial: null }, 'add the export'],
  ])('words "%s"', (title, convention, subject) => {
    expect(conventional(title, convention)).toBe(subject);
  });
});

describe('a message', () => {
  const requirements = Array.from({ length: 40 }, (_, at) => `R${at + 1}`);
  const change = { id: 'p-c1', project: 'p', task: 'a', requirements };

  it('has no long line, and loses no word', () => {
    const body = 'Some words of an agent. '.repeat(30).trim();
    const message = withTrailers(draftMessage({ subject: 'Add it', body }, TYPED), change);
    expect(message.split('\n').filter((line) => line.length > 72)).toEqual([]);
    expect(message.replace(/\s+/g, ' ')).toContain(body);
    expect(message.replace(/\s+/g, ' ')).toContain(requirements.join(', '));
  });

  it("keeps an author's own trailers in the last paragraph, and gives them back", () => {
    const text = 'feat: add it\n\nWhy.\n\nRefs: SHOP-1';
    const more = { squashed: 'a'.repeat(40), agent: 'codex', keepsOwn: true };
    const whole = withTrailers(text, { ...change, ...more });
    expect(whole).toContain('Refs: SHOP-1\nBloom-Project: p\n');
    expect(withoutTrailers(`${whole}Change-Id: I1\n`)).toBe(`${text}\nChange-Id: I1`);
  });
});

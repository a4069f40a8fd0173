import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { loadSkills } from './skills.ts';

function load(added, own = {}) {
  const home = scratchFolder();
  mkdirSync(join(home, 'skills'));
  for (const [file, text] of Object.entries(own)) writeFileSync(join(home, 'skills', file), text);
  return loadSkills({ BLOOM_HOME: home, BLOOM_AGENT_SKILLS: added });
}

it('puts the baseline first, and gives the same text however the variable is written', () => {
  const skills = load('secure-coding,engineer:api-design');
  expect(skills.engineer.names).toEqual(['testing', 'api-design', 'secure-coding']);
  expect(skills.reviewer.names).toEqual(['weighing-evidence', 'plain-writing', 'secure-coding']);
  expect(load(' Engineer: API-design , secure-coding,engineer:testing,secure-coding,')).toEqual(
    skills,
  );
});

it("takes the operator's own files, however they were saved, and only when they are named", () => {
  const own = {
    'Brand.MD': '\uFEFF---\r\nname: brand\r\n---\r\nUse green.\r\nNever red.\r\n',
    'testing.md': 'Use tape.',
  };
  expect(load('brand', own).engineer.text).toBe(
    '# Skill: testing\n\nUse tape.\n\n# Skill: brand\n\nUse green.\nNever red.',
  );
  expect(load(undefined, own).engineer.names).toEqual(['testing']);
});

it.each([
  ['tasting, cook:testing', {}, /no skill "tasting"\. There is no role "cook"[^]*scoping/],
  ['../config', {}, /no skill "\.\.\/config"/],
  ['a', { 'a.md': ' \n' }, /a\.md is empty/],
  ['a', { 'a.md': Buffer.from('Use green.', 'utf16le') }, /a\.md is not UTF-8/],
  ['a', { 'a.md': 'x'.repeat(32_001) }, /the limit is 32000/],
])('refuses %s (%#)', (added, own, message) => {
  expect(() => load(added, own)).toThrow(message);
});

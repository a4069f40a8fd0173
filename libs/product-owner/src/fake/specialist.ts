import type { SpecialistRole } from '@bloom/contracts';
import { filesOf, pathOf } from '../diff.ts';
import type { OpinionReply } from '../replies.ts';
import { labelled } from './label.ts';

/** One thing for each seat that can be seen in an added line with no understanding. */
const SIGNS = {
  architecture: {
    sign: /(\.\.\/){3}/,
    sought: 'paths that climb three folders',
    text: 'This reaches across three folders. Check that it crosses no boundary.',
  },
  security: {
    sign: /\beval\(/,
    sought: 'calls of eval',
    text: 'This runs text as code. Check that none of it comes from outside.',
  },
  qa: {
    sign: /\.(skip|only)\(/,
    sought: 'tests that are switched off',
    text: 'This keeps tests from running, so they prove nothing.',
  },
};

/** `diff` has its lines numbered. */
export function fakeOpinion(role: SpecialistRole, diff: string): OpinionReply {
  const { sign, sought, text } = SIGNS[role];
  const findings = filesOf(diff).flatMap((file) =>
    [...file.matchAll(/^(\d+) \+.*/gm)]
      .filter(([added]) => sign.test(added))
      .map(([, line]) => ({
        path: pathOf(file) ?? null,
        line: Number(line),
        text: labelled(text),
      })),
  );
  return {
    findings,
    summary: labelled(`Looked only for ${sought}, and found ${findings.length}.`),
  };
}

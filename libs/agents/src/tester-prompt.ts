import { join } from 'node:path';
import type { TesterBrief } from '@bloom/contracts';
import type { Turn } from './engineer.ts';
import { fenced, joined, templatesIn } from './templates.ts';

const { fill, listing } = templatesIn('tester');

/** Outside the checkout, as a check is when Bloom runs it. Each requirement has a folder there. */
export const checksFolderIn = (home: string) => join(home, 'checks');

/** Each of its turns is a new conversation, in a new checkout. */
export function testerPrompt({ brief, home, testing }: Turn<TesterBrief>): string {
  const { prd, guidance, subfolder, setup } = brief;
  const folder = checksFolderIn(home);
  const isAsked = (id: string) => brief.requirements.some((asked) => asked.id === id);
  const described = (wanted: boolean) =>
    prd.requirements
      .filter(({ id }) => isAsked(id) === wanted)
      .map(
        ({ id, text, observe }) =>
          `${id}: ${text}${observe && wanted ? `\nTo see it: ${observe}` : ''}`,
      );
  const checks = brief.requirements.flatMap(({ id, checks }) =>
    checks.map(({ name, stays, problem }) => ({
      line: `${id}: ${join(folder, id, name)}${stays ? ' (--stays)' : ''}`,
      problem,
    })),
  );
  return joined([
    fill('opening', { project: brief.project, product: `${prd.title}\n\n${prd.summary}` }),
    listing('assumptions', 'assumptions', prd.assumptions),
    listing('non-goals', 'nonGoals', prd.nonGoals),
    listing('others', 'requirements', described(false)),
    guidance.trim() && fill('guidance', { guidance: fenced(guidance) }),
    fill('working', { folder }),
    setup && fill('setup', { command: fenced(setup) }),
    subfolder && fill('subfolder', { subfolder }),
    testing?.before && fill('before', { tag: testing.before }),
    fill(testing?.hasBrowser ? 'browser' : 'no-browser'),
    listing('requirements', 'requirements', described(true)),
    listing(
      'standing',
      'checks',
      checks.flatMap(({ line, problem }) => (problem ? [] : line)),
    ),
    listing(
      'returned',
      'checks',
      checks.flatMap(({ line, problem }) => (problem ? `${line}\n${problem}` : [])),
    ),
    fill('closing'),
  ]);
}

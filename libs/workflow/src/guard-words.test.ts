import { expect, it } from 'vitest';
import { guardsInWords } from './guard-words.ts';

const PHRASES = {
  approved: ['it is approved', 'it is not approved'],
  'tries < 2': ['it is new', 'it is old'],
};

it.each([
  ['!approved', 'it is not approved'],
  ['!(tries < 2) || tries < 2', 'it is old or it is new'],
  ['size(questions) > 0', 'there are questions'],
  ['!(questions.size() > 0)', 'there are no questions'],
  ['fix != null', 'there is a fix'],
  ["feedback != ''", 'there is feedback'],
  ['prd == null', 'there is no PRD'],
  ['int(rounds) + 1 > 2', 'rounds plus 1 is over 2'],
  ['approved && size(plan.tasks) > 10', 'it is approved and the plan has more than 10 tasks'],
  ['!(approved && rounds < 2)', 'it is not approved or rounds is at least 2'],
  ['approved && (a || !b)', 'it is approved and (a is true or b is false)'],
  ['plan.tasks.exists(t, t.kind == "ux")', 'for one of the plan’s tasks, its kind is “ux”'],
  ['!plan.tasks.exists(t, size(t.paths) == 0)', 'for none of the plan’s tasks, it has no paths'],
  ['tier in ["gold", "silver"]', 'tier is “gold” or “silver”'],
  ['constructor', 'constructor is true'],
  ['idea.matches("^fix")', undefined],
  ['(a + b) * 2 > 3', undefined],
])('says %s', (when, words) => {
  const graph = { nodes: { only: { next: [{ when, to: 'end' }, { to: 'end' }] } } };
  expect(Object.values(guardsInWords(graph, PHRASES))).toEqual(words ? [words] : []);
});

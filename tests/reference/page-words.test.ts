import { expect, it } from 'vitest';
import { simulate } from '../../libs/domain/src/fixtures/simulation/simulate.ts';
import { inPageWords } from '../../services/dashboard/src/controls/page-words.ts';

/** A command, a question's id, or how to type an answer. */
const FOR_A_TERMINAL = /`bloom |`git diff|\bq-\w{8}\b|Answer "|: your advice|: COMMAND/;

it('leaves nothing that is for a terminal in the questions of 25 seeded histories', () => {
  const texts = Array.from({ length: 25 }, (_, n) => simulate(n + 1))
    .flatMap((log) => log.flatMap(({ events }) => events))
    .flatMap(({ type, data }) =>
      type === 'QuestionAsked' ? [data.text, data.document ?? ''] : [],
    );
  expect(texts.filter((text) => FOR_A_TERMINAL.test(text)).length).toBeGreaterThan(10);
  expect([...new Set(texts.map(inPageWords))].filter((text) => FOR_A_TERMINAL.test(text))).toEqual(
    [],
  );
});

it("leaves an agent's mention of a command as it is", () => {
  const caveat = 'I could not run `bloom note`, so answer "retry" if you need one.';
  expect(inPageWords(caveat)).toBe(caveat);
});

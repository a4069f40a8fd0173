import { DEMO_PRD, type JobInput } from '@bloom/contracts';
import type { DecisionReply } from '../replies.ts';
import { DEMO_DECISION } from './demo.ts';
import { excerpt, labelled } from './label.ts';

const CHOICE = /\buse (.+?) instead of (.+?)[.!]?$/i;

/** Outside the demo, it sees a decision only in a requirement that says "use X instead of Y". */
export function fakeDecision(input: JobInput<'ProposeDecision'>): DecisionReply {
  const { approved, requirements, onRecord, revise } = input;
  if (revise) {
    const { previous, feedback } = revise;
    const decision = `${previous.decision}\n\n${labelled(`The owner asked: ${excerpt(feedback)}`)}`;
    return { judgement: labelled('Your words are added.'), rationale: { ...previous, decision } };
  }
  if (approved.includes(DEMO_PRD.summary))
    return { judgement: labelled('The demo has one.'), rationale: DEMO_DECISION };

  const found = requirements.findLast(({ text }) => CHOICE.test(text) && approved.includes(text));
  const [, chosen, other] = CHOICE.exec(found?.text ?? '') ?? [];
  if (!found || !chosen || !other)
    return { judgement: labelled('Nothing says "use X instead of Y".'), rationale: null };

  const titleFor = (choice: string) => `Use ${excerpt(choice, 60)}`;
  const replaced = onRecord.filter(
    ({ title }) => title.toLowerCase() === titleFor(other).toLowerCase(),
  );
  return {
    judgement: labelled(`${found.id} names a choice.`),
    rationale: {
      title: titleFor(chosen),
      context: labelled(`A stand-in record, made from the words of ${found.id}.`),
      decision: `Use ${chosen}.`,
      alternatives: `Using ${other}.`,
      consequences: `Work on ${found.id} does not use ${other}.`,
      affects: { requirements: [found.id], paths: [] },
      supersedes: replaced.map(({ id }) => id),
    },
  };
}

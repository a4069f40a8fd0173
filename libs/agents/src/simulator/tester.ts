import type { TesterBrief } from '@bloom/contracts';
import type { Turn, TurnEnding } from '../engineer.ts';
import { verbsFor } from '../verbs.ts';

const WHY = 'The tester is simulated, and cannot use a product.';

export async function simulateTester(turn: Turn<TesterBrief>): Promise<TurnEnding> {
  turn.say({ kind: 'notice', text: 'Simulated tester: no model is writing this.' });
  const verbs = verbsFor(turn, 'simulator');
  for (const { id } of turn.brief.requirements) await verbs.skip(id, WHY);
  return { outcome: 'finished', summary: `Simulated: skipped every requirement.` };
}

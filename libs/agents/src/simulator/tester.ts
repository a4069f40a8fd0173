import { DEMO_IDEA, isDemoPrd, type TesterBrief } from '@bloom/contracts';
import { demoChecks } from '../demo-checks.ts';
import type { Turn, TurnEnding } from '../engineer.ts';
import { verbsFor } from '../verbs.ts';

const WHY = 'The tester is simulated, and cannot use a product.';

const DEMO_SUMMARY = `Simulated: handed in the demo's scripted checks.

\`\`\`summary
Run \`node moon.js\` for tonight, or \`node moon.js 1969-07-20\` for another night.
\`\`\`

\`\`\`caveats
The tester is simulated: its checks were scripted for the demo. Bloom's runs of them are real.
\`\`\``;

/** It has scripted checks for the demo, and skips any other requirement. */
export async function simulateTester(turn: Turn<TesterBrief>): Promise<TurnEnding> {
  turn.say({ kind: 'notice', text: 'Simulated tester: no model is writing this.' });
  const { idea, prd, requirements } = turn.brief;
  const verbs = verbsFor(turn, 'simulator');
  if (idea !== DEMO_IDEA || !isDemoPrd(prd)) {
    for (const { id } of requirements) await verbs.skip(id, WHY);
    return { outcome: 'finished', summary: 'Simulated: skipped every requirement.' };
  }

  const checks = await demoChecks();
  for (const { id } of requirements) {
    for (const check of checks.filter(({ requirement }) => requirement === id)) {
      await verbs.addCheck(check);
      turn.say({ kind: 'text', text: `Simulated: handed in ${check.name} for ${id}.` });
    }
  }
  return { outcome: 'finished', summary: DEMO_SUMMARY };
}

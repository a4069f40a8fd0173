// What may run on a machine that has no sandbox.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { demoChecks } from '@bloom/agents';
import { aggregates, DEMO_IDEA } from '@bloom/contracts';
import { nextCommit } from '@bloom/event-log';
import { demoFiles } from '@bloom/product-owner';
import { needsConsent, readText, sandboxRequired, unconfinedSince } from '@bloom/sandbox';
import type { Runner } from '../runner.ts';

/** Null where the job's programs may run unconfined. The owner's word holds for their projects alone. */
export function refusalToRun({ env, isOperators }: Runner, problem: string): string | null {
  if (env.BLOOM_SANDBOX === 'required') return sandboxRequired(problem);
  return isOperators && unconfinedSince(env.BLOOM_HOME) ? null : needsConsent(problem);
}

/**
 * Whether a folder is the demo's, and still holds no code but what Bloom ships. The demo's project
 * can be given other code and other agents later, so being the demo is not enough.
 */
export async function holdsOnlyTheDemo(runner: Runner, folder: string): Promise<boolean> {
  const { env, log, project } = runner;
  if (env.BLOOM_SANDBOX === 'required' || project === undefined) return false;
  const first = await nextCommit(log, aggregates.project(project), 0);
  const isDemo = first?.events.some(
    ({ type, data }) =>
      type === 'ProjectStarted' &&
      data.idea === DEMO_IDEA &&
      data.settings.model?.provider === 'fake',
  );
  return isDemo === true && holdsOnly(await demoFiles(), folder, ['.git']);
}

/** Whether each text is exactly that of a check which Bloom ships. Who handed it in does not count. */
export async function areDemoChecks(texts: Buffer[]): Promise<boolean> {
  const shipped = (await demoChecks()).map(({ text }) => Buffer.from(text));
  return texts.every((text) => shipped.some((it) => it.equals(text)));
}

/** Documents may say anything, since nothing runs them. A link is never the demo's. */
function holdsOnly(texts: string[], folder: string, passedOver: string[] = []): boolean {
  return readdirSync(folder, { withFileTypes: true }).every((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return passedOver.includes(entry.name) || holdsOnly(texts, path);
    return entry.isFile() && (path.endsWith('.md') || texts.some((it) => it === readText(path)));
  });
}

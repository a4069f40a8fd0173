import { readEnvironment } from '@bloom/settings';
import { describeError } from '../terminal/report.ts';
import { checks, type Finding } from './checks.ts';
import { printFindings } from './findings.ts';

/** Starts nothing, installs nothing and calls no model. */
export async function doctor(): Promise<void> {
  const env = readEnvironment();
  const findings = await Promise.all(
    Object.entries(checks).map(async ([name, check]): Promise<Finding & { name: string }> => {
      try {
        return { name, ...(await check(env)) };
      } catch (error) {
        return { name, status: 'problem', detail: describeError(error as Error) };
      }
    }),
  );
  printFindings(findings);
}

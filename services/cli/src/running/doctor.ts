import { readEnvironment } from '@bloom/settings';
import { describeError } from '../terminal/report.ts';
import { checks, type Finding } from './checks.ts';
import { printFindings } from './findings.ts';
import { preflight } from './preflight.ts';

/** Calls no model. With no repo, it also starts nothing and installs nothing. */
export async function doctor({ repo }: { repo?: string }): Promise<void> {
  if (repo !== undefined) return preflight(repo);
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

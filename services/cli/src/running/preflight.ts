import type { Remedy } from '@bloom/contracts';
import { code, describeBehind, paragraphs } from '@bloom/domain';
import { readEnvironment } from '@bloom/settings';
import { connect, type Response } from '../client/index.ts';
import { UsageError } from '../terminal/errors.ts';
import { tell, warn } from '../terminal/output.ts';
import { indent } from '../terminal/text.ts';
import type { Finding } from './checks.ts';
import { printFindings } from './findings.ts';
import { chooseRepo } from './repo-option.ts';

type Result = NonNullable<Response<'preflight'>['result']>;
type Named = Finding & { name: string };

/** `bloom doctor --repo`. Bloom runs it, so that it meets the sandbox and the variables that a project would. */
export async function preflight(given: string): Promise<void> {
  const env = readEnvironment();
  const chosen = await chooseRepo({ repo: given }, { name: '', cwd: process.cwd(), env });
  const { path } = chosen.repo;
  if (path === undefined)
    throw new UsageError('--repo takes a repo on this machine. Clone it first.');
  const client = await connect(env);
  tell(`Running setup and verify on a clean checkout of ${path}. This takes as long as they do.`);

  const body = { ...chosen.setUp, repo: { ...chosen.repo, path }, run: crypto.randomUUID() };
  for (;;) {
    const { result, repo, branch, behind, warnings } = await client.call('preflight', { body });
    if (!result) continue;
    new Set([...chosen.warnings, ...warnings]).forEach(warn);
    const findings: Named[] = [
      behind
        ? { name: 'branch', status: 'warning', detail: describeBehind(behind) }
        : { name: 'branch', status: 'ok', detail: `${branch} of ${repo}` },
      result.sandboxed
        ? { name: 'sandbox', status: 'ok', detail: 'The commands ran in the sandbox.' }
        : { name: 'sandbox', status: 'warning', detail: 'There is none. `bloom doctor` says why.' },
      ...(['setup', 'verify'] as const).map((step) => ({ name: step, ...findingOf(step, result) })),
    ];
    return printFindings(findings, { repo, branch, cause: result.verification?.cause ?? null });
  }
}

function findingOf(step: 'setup' | 'verify', result: Result): Finding {
  const { verification, guessed } = result;
  const command = result[step];
  if (verification?.outcome === 'empty')
    return { status: 'ok', detail: 'The repo holds no code yet.' };
  if (!command || !verification) {
    const detail = `None is configured.${step === 'verify' ? ' A plan will propose one.' : ''}`;
    return { status: step === 'verify' ? 'warning' : 'ok', detail };
  }
  const { outcome, cause, output } = verification;
  const named =
    code(command) + (guessed.includes(step) ? " (not configured; from the repo's files)" : '');
  if (outcome === 'failed' && cause?.step === step) {
    const remedy =
      cause.remedy &&
      `To mend it, put this in bloom.config.yaml:\n${indent(asConfig(cause.remedy, result))}`;
    return { status: 'problem', detail: paragraphs(`${named} fails.`, output, remedy) };
  }
  if (step === 'verify' && outcome === 'failed') {
    return { status: 'warning', detail: `${named} did not run, since setup fails.` };
  }
  return step === 'verify' && outcome === 'flaky'
    ? {
        status: 'warning',
        detail: paragraphs(`${named} failed, and then passed on the same code.`, output),
      }
    : { status: 'ok', detail: `${named} passes.` };
}

/** JSON's strings and lists are YAML's too. */
function asConfig(remedy: Remedy, { setup, verify, guessed }: Result): string {
  const unconfigured = Object.entries({ setup, verify }).filter(([step]) => guessed.includes(step));
  const { grants, ...commands } = { ...Object.fromEntries(unconfigured), ...remedy };
  const lists = Object.entries(grants ?? {}).filter(([, list]) => list.length > 0);
  return [
    'repos:',
    '  - name: ...  # its entry; in its own file, one with `path: .`',
    ...Object.entries(commands).map(([step, command]) => `    ${step}: ${JSON.stringify(command)}`),
    ...(lists.length > 0 ? ['    grants:'] : []),
    ...lists.map(([kind, list]) => `      ${kind}: ${JSON.stringify(list)}`),
  ].join('\n');
}

import type { Remedy } from '@bloom/contracts';
import { code, describeBehind, paragraphs } from '@bloom/domain';
import { readEnvironment, readRepoFile, rootLayout } from '@bloom/settings';
import { connect, type Response } from '../client/index.ts';
import { UsageError } from '../terminal/errors.ts';
import { tell, warn } from '../terminal/output.ts';
import { indent } from '../terminal/text.ts';
import type { Finding } from './checks.ts';
import { seekConsent } from './consent.ts';
import { printFindings } from './findings.ts';
import { chooseRepo } from './repo-option.ts';

type Result = NonNullable<Response<'preflight'>['result']>;
/** The config file in which the repo belongs, and its name there. */
type Entry = { file: string; name: string; listed: boolean };
type Named = Finding & { name: string };

const asUnconfigured = (origin: string) =>
  `not configured; ${origin}, and \`bloom run\` uses it only once it is configured`;

/** `bloom doctor --repo`. Bloom runs it, so that it meets the sandbox and the variables that a project would. */
export async function preflight(given: string): Promise<void> {
  const env = readEnvironment();
  const chosen = await chooseRepo({ repo: given }, { name: '', cwd: process.cwd(), env });
  const { path } = chosen.repo;
  if (path === undefined)
    throw new UsageError('--repo takes a repo on this machine. Clone it first.');
  const client = await connect(env);
  await seekConsent(client);
  tell(`Running setup and verify on a clean checkout of ${path}. This takes as long as they do.`);

  const body = { ...chosen.setUp, repo: { ...chosen.repo, path }, run: crypto.randomUUID() };
  for (;;) {
    const { result, repo, branch, behind, warnings } = await client.call('preflight', { body });
    if (!result) continue;
    new Set([...chosen.warnings, ...warnings]).forEach(warn);
    const { root } = chosen.setUp.shell;
    const where = { home: env.BLOOM_HOME, root: root?.listsRepo ? root.path : undefined };
    const found = readRepoFile(chosen.repo, where);
    const entry = found?.entry
      ? { file: found.file, name: found.entry.name, listed: true }
      : { file: rootLayout(path).config, name: asRepoName(chosen.repo.name), listed: false };
    const findings: Named[] = [
      behind
        ? { name: 'branch', status: 'warning', detail: describeBehind(behind) }
        : { name: 'branch', status: 'ok', detail: `${branch} of ${repo}` },
      result.sandboxed
        ? { name: 'sandbox', status: 'ok', detail: 'The commands ran in the sandbox.' }
        : { name: 'sandbox', status: 'warning', detail: 'There is none. `bloom doctor` says why.' },
      ...(['setup', 'verify'] as const).map((step) => ({
        name: step,
        ...findingOf(step, result, entry),
      })),
    ];
    return printFindings(findings, { repo, branch, cause: result.verification?.cause ?? null });
  }
}

function findingOf(step: 'setup' | 'verify', result: Result, entry: Entry): Finding {
  const { verification, guessed } = result;
  const command = result[step];
  if (verification?.outcome === 'empty')
    return { status: 'ok', detail: 'The repo holds no code yet.' };
  if (!command || !verification) {
    const detail = `None is configured.${step === 'verify' ? ' A plan from `bloom new` will propose one; `bloom run` merges untested.' : ''}`;
    return { status: step === 'verify' ? 'warning' : 'ok', detail };
  }
  const { outcome, cause, output } = verification;
  const isGuess = guessed.includes(step);
  const hasPassed = result.remembered?.includes(step);
  const origin = hasPassed ? 'it passed in an earlier project' : "from the repo's files";
  const named = code(command) + (isGuess ? ` (${asUnconfigured(origin)})` : '');
  const configure = (lead: string, remedy: Remedy) =>
    `${lead}, ${entry.listed ? 'add this to its entry' : 'put this'} in ${entry.file}:\n${indent(asConfig(remedy, result, entry))}`;
  if (outcome === 'failed' && cause?.step === step) {
    const remedy = cause.remedy && configure('To mend it', cause.remedy);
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
    : {
        status: 'ok',
        detail: paragraphs(
          `${named} passes.`,
          isGuess && step === 'verify' ? configure('To configure it', {}) : undefined,
        ),
      };
}

/** A folder's name may have characters, such as spaces, that a config refuses. */
const asRepoName = (name: string) =>
  name.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '-').replace(/^[.-]+/, '') || 'repo';

/** JSON's strings and lists are YAML's too. */
function asConfig(remedy: Remedy, { setup, verify, guessed }: Result, entry: Entry): string {
  const unconfigured = Object.entries({ setup, verify }).filter(([step]) => guessed.includes(step));
  const { grants, ...commands } = { ...Object.fromEntries(unconfigured), ...remedy };
  const lists = Object.entries(grants ?? {}).filter(([, list]) => list.length > 0);
  return [
    'repos:',
    `  - name: ${JSON.stringify(entry.name)}`,
    ...(entry.listed ? [] : ['    path: .']),
    ...Object.entries(commands).map(([step, command]) => `    ${step}: ${JSON.stringify(command)}`),
    ...(lists.length > 0 ? ['    grants:'] : []),
    ...lists.map(([kind, list]) => `      ${kind}: ${JSON.stringify(list)}`),
  ].join('\n');
}

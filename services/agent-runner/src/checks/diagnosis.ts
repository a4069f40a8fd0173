import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Cause, Checks, Remedy, Repo } from '@bloom/contracts';
import { code, type Excerpt } from '@bloom/domain';
import { registryVariablesToGrant, type Sandbox } from '@bloom/sandbox';
import which from 'which';
import type { Runner } from '../runner.ts';
import { findMissingPath } from './missing-paths.ts';
import { inVenv, isPythonPackage, usualSetup, venvIn } from './usual-commands.ts';

/** How shells, `env`, make and Node say that there is no such program. */
const NO_PROGRAM = [
  /(?:sh|\d): (?:exec: )?([\w./+-]+): (?:command )?not found/im,
  /command not found: ([\w.+-]+)/,
  /env: ['‘]?([\w.+-]+)['’]?: No such file/,
  /make(?:\[\d+\])?: ([\w.+-]+): No such file/,
  /spawn(?:Sync)? ([\w.+-]+) ENOENT/,
];
/** How Node, Python and Ruby say that a library is not installed. */
const NO_LIBRARY =
  /Cannot find (?:module|package) '([\w@][^']*)'|No module named '?([\w.]+)|cannot load such file -- (\S+)/;

/** Each only in a package manager's own words, since tests print statuses too. */
const REGISTRY_REFUSES =
  /npm (?:error|ERR!) code (?:E401|E403|ENEEDAUTH)|ERR_PNPM_FETCH_40[13]|YN0041|YN0033|40[13] Client Error.*simple|HTTP error 40[13] while getting|User for \S+: |failed to get successful HTTP response.*40[13]|Failed to replace env in config/;
const REGISTRY_SILENT =
  /npm (?:error|ERR!) (?:code (?:ENOTFOUND|ECONN\w+|EAI_AGAIN|ETIMEDOUT|E5\d\d|\w*CERT\w*)|network )|ERR_PNPM_(?:META_FETCH_FAIL|FETCH_5\d\d)|trouble with your network connection|Retrying \(Retry\(.*connection broken|Failed to fetch: `http|spurious network error|go: .*dial tcp|Could not transfer artifact|Could not fetch specs from/;
const NOT_IN_REGISTRY =
  /npm (?:error|ERR!) code E404|ERR_PNPM_FETCH_404|No matching distribution found/;
const OFFLINE =
  /lookup disabled by GOPROXY=off|npm (?:error|ERR!) code ENOTCACHED|ERR_PNPM_NO_OFFLINE_\w+|but --offline was specified/;
const BUILD_TOOLS = /(?:install|Installing) build dependencies.*(?:did not run|error)/;

export interface Surroundings {
  step: Cause['step'];
  runner: Runner;
  repo: Repo;
  checks: Partial<Pick<Checks, 'setup' | 'verify'>>;
  sandbox: Sandbox;
  cwd: string;
  home: string;
}

type Finding = Omit<Cause, 'step'>;

/** Says why a command failed. A claim in its output counts only where the machine bears it out. */
export function diagnose(
  { command, excerpt, timedOut }: { command: string; excerpt: Excerpt; timedOut: boolean },
  around: Surroundings,
): Cause {
  const { step } = around;
  // Tests that pass print complaints too, so where some fail, only their own lines count.
  const clues = excerpt.failures || excerpt.text;
  const found = timedOut
    ? { kind: 'timeout' as const, text: 'It may wait for input, or for a server that it started.' }
    : (fromRegistry(command, excerpt.text, around) ??
      fromPath(clues, around) ??
      fromProgram(command, clues, around) ??
      fromTests(excerpt, around));
  return { step, ...found };
}

/** Another account's repo must not learn what lies on the machine. With several hosts, nobody has a checkout. */
const checkoutOf = ({ runner, repo }: Surroundings) =>
  runner.isOperators && !repo.shared && existsSync(repo.path) ? repo.path : undefined;

function fromPath(clues: string, around: Surroundings): Finding | undefined {
  const checkout = checkoutOf(around);
  if (checkout === undefined) return;
  const { env, host } = around.runner;
  return findMissingPath(clues, {
    ...around,
    checkout,
    ownerHome: host.ownerHome,
    data: env.BLOOM_HOME,
  });
}

/** A `setup` for a repo that has none, with `verify` rewritten if it would not find the venv. */
function installing(around: Surroundings): Remedy | undefined {
  const { checks, cwd } = around;
  const checkout = checkoutOf(around);
  const setup = checks.setup ? undefined : usualSetup(cwd, checkout);
  const venv = checkout === undefined ? undefined : venvIn(checkout);
  const { verify } = checks;
  if (!setup || !venv || !verify) return setup === undefined ? undefined : { setup };
  const findsIt =
    isActive(venv, around) || verify.includes(`${venv}/`) || /\b(uv|poetry) run\b/.test(verify);
  return findsIt ? { setup } : { setup, verify: inVenv(venv, verify) };
}

/**
 * With the owner's venv absent, Python falls back on the machine's packages without a word. One of
 * those may be another copy of this very package, and would pass whatever the change holds.
 */
export function doubtPass(around: Surroundings): Cause | undefined {
  const { step, checks, cwd } = around;
  const checkout = checkoutOf(around);
  const venv = checkout === undefined ? undefined : venvIn(checkout);
  if (checks.setup || !venv || !isActive(venv, around)) return;
  if (!isPythonPackage(cwd) || existsSync(join(cwd, venv))) return;
  const text = `It ran without your virtual environment ${code(venv)}, which no setup makes in a workspace, so it may have tested another installed copy.`;
  return { step, kind: 'missing_program', text, remedy: installing(around) };
}

const isActive = (venv: string, { runner, repo }: Surroundings) =>
  runner.host.searchPath.includes(join(repo.path, venv, 'bin'));

function fromRegistry(command: string, output: string, around: Surroundings): Finding | undefined {
  const host = /https?:\/\/(?:[^\s/@]+@)?([\w.-]+(?::\d+)?)|host='([\w.-]+)'/.exec(
    output
      .split('\n')
      .filter((line) => /error|ERR|warn|fail/i.test(line))
      .join('\n'),
  );
  const registry = host ? `The package registry at ${host[1] ?? host[2]}` : 'A package registry';
  if (OFFLINE.test(output)) {
    const text =
      'It is set to download nothing, and Bloom has a cache of its own, not yours. Have setup download what it needs.';
    return { kind: 'registry', text };
  }
  if (REGISTRY_SILENT.test(output)) {
    const text = `${registry} did not answer. Check the network, and any proxy.`;
    const offline = command.replace(/\bpip3? install /g, '$&--no-build-isolation ');
    if (!BUILD_TOOLS.test(output) || offline === command) return { kind: 'registry', text };
    return {
      kind: 'registry',
      text: `${text} pip wanted it for build tools, which this machine may have already.`,
      remedy: { [around.step]: offline },
    };
  }
  const refuses = REGISTRY_REFUSES.test(output);
  if (!refuses && !NOT_IN_REGISTRY.test(output)) return;
  const said = `${registry} ${refuses ? 'refused the request' : 'does not have a package, or hides it without a token'}.`;
  if (around.step === 'verify') {
    const text = `${said} Only setup gets your registries' tokens, so install there.`;
    return { kind: 'registry', text, remedy: installing(around) };
  }
  const env = ungrantedVariables(around);
  return env.length > 0
    ? {
        kind: 'registry',
        text: `${said} The repo's configuration reads ${env.join(', ')}, which it is not granted. A grant shows it to agents too.`,
        remedy: { grants: { env, read: [], write: [] } },
      }
    : {
        kind: 'registry',
        text: `${said} Sign in to it as you do in your shell, as with \`npm login\`.`,
      };
}

function ungrantedVariables(around: Surroundings): string[] {
  const { runner, repo } = around;
  const checkout = checkoutOf(around);
  const names = checkout === undefined ? [] : registryVariablesToGrant(runner.host, checkout);
  const isModelKey = (name: string) => /^(ANTHROPIC|OPENAI|CLAUDE)_/.test(name);
  return names.filter((name) => !repo.grants?.env.includes(name) && !isModelKey(name));
}

function fromProgram(command: string, clues: string, around: Surroundings): Finding | undefined {
  const { step, runner } = around;
  const remedy = installing(around);
  const program = NO_PROGRAM.map((shape) => shape.exec(clues)?.[1]).find(Boolean);
  const library = NO_LIBRARY.exec(clues)?.slice(1).find(Boolean);
  const missing = program ?? library;
  const isInstaller = remedy?.setup?.split(' ').includes(missing ?? '');
  if (missing && remedy && !isInstaller) {
    const text = `It needs ${code(missing)}, and the repo has no setup that would install it.`;
    return { kind: 'missing_program', text, remedy };
  }
  if (!program) return;
  if (program.includes('/')) {
    const text = `There is no program ${code(program)} in a clean checkout. Have setup make it.`;
    return { kind: 'missing_program', text };
  }

  const path = runner.host.searchPath.join(delimiter);
  const has = (name: string) => which.sync(name, { path, nothrow: true }) !== null;
  const text = `There is no program ${code(program)} on the PATH that Bloom was started with. Install it, or run \`bloom down\` and start Bloom from a shell that has it.`;
  const stand = { python: 'python3', pip: 'pip3', pnpm: 'corepack pnpm', yarn: 'corepack yarn' }[
    program
  ];
  const word = new RegExp(`(?<=^|[\\s;&|(])${program.replace(/[.+]/g, '\\$&')}(?=\\s|$)`, 'g');
  const rewritten =
    stand && has(stand.split(' ')[0] ?? '') ? command.replace(word, stand) : command;
  return {
    kind: 'missing_program',
    text,
    ...(rewritten !== command && { remedy: { [step]: rewritten } }),
  };
}

function fromTests({ failures, text: output }: Excerpt, around: Surroundings): Finding {
  const checkout = checkoutOf(around);
  const remedy = checkout !== undefined && venvIn(checkout) ? installing(around) : undefined;
  const hints = [
    /ECONNREFUSED|connection refused/i.test(failures || output) &&
      'A server that it needs may not be running.',
    remedy && 'Your checkout has a virtual environment, and no setup makes one in a workspace.',
  ];
  const failing = failures !== '' && around.step === 'verify';
  return {
    kind: failing ? 'failing_tests' : 'unknown',
    text: [failing && 'Tests fail.', ...hints].filter(Boolean).join(' '),
    remedy,
  };
}

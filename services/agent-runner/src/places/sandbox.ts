import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { JobFailure, type Repo, type Workspace } from '@bloom/contracts';
import { isWithin, type Program, Sandbox, type SandboxOptions } from '@bloom/sandbox';
import { BLENDER_SCRIPT, GIT_SCRIPTS } from '../installation.ts';
import type { Runner } from '../runner.ts';
import { useCache } from './caches.ts';
import { withdrawCopies } from './copies.ts';
import { hostsOf, type Joining } from './networks.ts';
import type { Place } from './places.ts';
import { portVariables } from './ports.ts';
import { holdsOnlyTheDemo, refusalToRun } from './unconfined.ts';

/** Where programs run: in a workspace, or in a project's folder. */
export type Site = {
  /** The project's folder, or those parts of it that may be read. */
  plan?: string[];
  verifying?: boolean;
  /** What Bloom provides beyond the usual, such as a browser. */
  tools?: { env: Record<string, string>; read: string[] };
  /** Nothing is to run but Bloom's own git, the simulator, or the demo's `verify` and checks. */
  runsOnlyBlooms?: boolean;
  /** In place of the workspace's HOME, for a program that must not find what an agent left there. */
  home?: string;
  /** Without this, confined programs have no network at all. */
  network?: Joining;
} & ({ workspace: Workspace; repo?: Repo } | { path: string; readOnly: readonly string[] });

/** Whoever can write these in a project's folder has the owner run their commands. */
const OWNERS_OWN = ['.git', 'bloom.config.yaml'];

const isBloomsScript = (word: string) => isWithin(word, GIT_SCRIPTS) || word === BLENDER_SCRIPT;

class HeldSandbox extends Sandbox {
  constructor(
    private readonly place: Place,
    options: SandboxOptions,
  ) {
    super(options);
    place.beforeRelease(() => this.endProcesses());
  }

  override launch(program: Program) {
    this.place.check();
    const child = super.launch({ isBlooms: program.argv.some(isBloomsScript), ...program });
    // A new holder that looked for processes just before this one was recorded has missed it.
    this.place.check();
    return child;
  }
}

/** A sandbox that starts nothing once the place is lost, and leaves nothing when it is released. */
export async function openSandbox(runner: Runner, place: Place, site: Site): Promise<Sandbox> {
  const { env, host, folders } = runner;
  const support = await runner.sandboxSupport();
  const { read = [], ...where } = 'workspace' in site ? inWorkspace(site) : inFolder(site);
  if (!existsSync(where.cwd)) {
    const message = `The folder ${where.cwd} is gone. Put it back, or reset the task.`;
    throw new JobFailure({ kind: 'setup', message });
  }
  const refusal = support?.problem && refusalToRun(runner, support.problem);
  if (refusal && !(site.runsOnlyBlooms && (await holdsOnlyTheDemo(runner, where.cwd)))) {
    throw new JobFailure({ kind: 'setup', message: refusal });
  }
  if (support?.available && isWithin(host.ownerHome, where.cwd)) {
    const message = `A task with no repo may write all of ${where.cwd}, which holds your home. Move the plan to a folder of its own.`;
    throw new JobFailure({ kind: 'setup', message });
  }
  if ('workspace' in site && site.repo) await withdrawCopies(runner, site.workspace, site.repo);
  // A plan file in the owner's home is no reason to show all of it.
  const project = site.plan?.filter((path) => !isWithin(host.ownerHome, path)) ?? [];
  const repo = 'workspace' in site ? site.workspace.objects : site.path;

  const sandbox = new HeldSandbox(place, {
    ...where,
    host,
    confiner: support?.confiner ?? null,
    home: site.home ?? place.home,
    records: place.processes,
    cache: useCache(folders.caches, repo, site.verifying ? 'verify' : 'agents', {
      cwd: where.cwd,
      home: place.home,
    }),
    read: [...folders.installation, ...project, ...read, ...(site.tools?.read ?? [])],
    data: env.BLOOM_HOME,
    bounds: {
      tmpMb: env.BLOOM_SANDBOX_TMP_MB,
      processes: env.BLOOM_SANDBOX_PROCESSES,
      memoryMb: env.BLOOM_SANDBOX_MEMORY_MB,
    },
    programs: [folders.programs],
    env: { ...runner.variables, ...portVariables(place.firstPort), ...site.tools?.env },
    toolchain: {
      checkout: 'workspace' in site ? site.repo?.path : undefined,
      isOperators: runner.isOperators ?? false,
      folder: join(dirname(place.home), 'toolchain'),
      warn: (message) => runner.logger.warn(message),
    },
  });
  sandbox.onOverrun((overrun) =>
    site.network?.notice?.(`Bloom ended what ran here: it ${overrun}.`),
  );
  if (site.network) await runner.networks.join(host, place, sandbox, site.network);
  return sandbox;
}

type Where = Pick<SandboxOptions, 'cwd' | 'read' | 'readOnly' | 'hidden' | 'grants'>;

function inWorkspace({ workspace, repo }: { workspace: Workspace; repo?: Repo }): Where {
  // Named one by one, since a root that is shown as the project's folder may hold the checkout.
  const privateParts = ['.', '.git', ...workspace.copied, ...(workspace.withheld ?? [])];
  return {
    cwd: workspace.path,
    read: withLenders(workspace.objects),
    hidden:
      repo &&
      [...new Set([repo.path, workspace.copiedFrom ?? repo.path])].flatMap((checkout) =>
        privateParts.map((part) => join(checkout, part)),
      ),
    grants: repo && { ...repo.grants, network: hostsOf(repo) },
  };
}

/** The repo may itself borrow objects, as after `git clone --reference`. */
function withLenders(objects: string): string[] {
  const folders = new Set([objects]);
  for (const folder of folders) {
    const file = join(folder, 'info', 'alternates');
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
    for (const line of lines) if (/^[^#]/.test(line)) folders.add(resolve(folder, line));
  }
  return [...folders];
}

function inFolder({ path, readOnly }: { path: string; readOnly: readonly string[] }): Where {
  return { cwd: path, readOnly: [...readOnly, ...OWNERS_OWN].map((file) => resolve(path, file)) };
}

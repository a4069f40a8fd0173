import { join } from 'node:path';
import { type Engineer, engineerFor } from '@bloom/agents';
import type { AgentProgram } from '@bloom/contracts';
import type { ServiceContext } from '@bloom/event-log';
import { type Host, type SandboxSupport, sandboxSupport, surveyHost } from '@bloom/sandbox';
import { homeLayout } from '@bloom/settings';
import { loadSkills, type Skills } from '@bloom/skills';
import { installationPaths, installBloomCommand } from './installation.ts';
import { Networks } from './places/networks.ts';
import { type Places, placesIn } from './places/places.ts';
import { SharedPorts } from './places/shared-ports.ts';

/** What every job on this host shares. */
export interface Runner extends ServiceContext {
  host: Host;
  places: Places;
  networks: Networks;
  sharedPorts: SharedPorts;
  skills: Skills;
  /** What a project's owner has stored for its agents, setup and verify. See `runnerFor`. */
  variables?: Record<string, string>;
  /** The job is for one of the operator's projects. False until `runnerFor` has looked. */
  isOperators?: boolean;
  /** The job's project, once `runnerFor` has looked. */
  project?: string;
  folders: { workspaces: string; programs: string; caches: string; installation: string[] };
  /** Null when the owner has turned the sandbox off. */
  sandboxSupport(): Promise<SandboxSupport | null>;
  engineer(program: AgentProgram): Engineer;
}

export async function openRunner(context: ServiceContext, host = surveyHost()): Promise<Runner> {
  const { env } = context;
  const { runner, workspaces, programs: cache } = homeLayout(env.BLOOM_HOME);
  const programs = join(runner, 'bin');
  await installBloomCommand(programs);

  let support: SandboxSupport | undefined;
  return {
    ...context,
    host,
    places: placesIn(env.BLOOM_HOME),
    networks: new Networks(),
    sharedPorts: new SharedPorts(),
    skills: loadSkills(env),
    folders: {
      workspaces,
      programs,
      caches: join(runner, 'caches'),
      installation: installationPaths(),
    },
    async sandboxSupport() {
      if (env.BLOOM_SANDBOX === 'off') return null;
      // Only success is kept, so that installing bubblewrap needs no restart.
      if (!support?.available) support = await sandboxSupport({ path: host.env.PATH, cache });
      return support;
    },
    engineer: (program) => engineerFor(program, env),
  };
}

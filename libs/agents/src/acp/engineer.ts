import { join } from 'node:path';
import type { AgentProgram } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';
import { watch } from '../child.ts';
import type { Engineer, Turn } from '../engineer.ts';
import { openedPaths } from '../permissions/policy.ts';
import { programProblem, requireProgram } from '../program.ts';
import { type Profile, profileOf } from './known-agents.ts';

/** Any agent that speaks the Agent Client Protocol on its stdin and stdout. */
export function acpEngineer(
  { argv, mode, grants }: Extract<AgentProgram, { kind: 'acp' }>,
  env: Environment,
): Engineer {
  const profileWhen = (confined: boolean) => profileOf(argv, { confined });

  return {
    problem: () => programProblem(argv, profileWhen(false).install),

    async work(turn) {
      const profile = profileWhen(turn.sandbox.confined);
      await requireProgram(argv, profile.install);
      const signIn = await offerSignIn(turn, profile);
      const launch = {
        argv,
        env: { ...profile.env, ...(await profile.keys(turn, grants ?? {})) },
        grants: {
          env: grants?.env ?? [],
          read: grants?.read ?? [],
          write: [...signIn, ...openedPaths(turn), ...(grants?.write ?? [])],
        },
      };
      const { runTurn } = await import('./run.ts');
      return runTurn(turn, { launch, profile, mode, env });
    },
  };
}

/**
 * The sandbox links a granted file into the agent's HOME, so a token that the agent renews stays
 * the owner's too. An agent given a key saves it in that place, and would then ignore a new one.
 */
async function offerSignIn(turn: Turn, { signIn }: Profile): Promise<string[]> {
  if (!signIn) return [];
  // Inside the sandbox, as the agent may have planted links of its own along that path.
  const child = turn.launch({ argv: ['rm', '-f', join(turn.home, signIn)] });
  await watch(turn, child, [child.stdout, child.stderr]);
  return [`~/${signIn}`];
}

import { stripVTControlCharacters } from 'node:util';
import type { AgentProgram } from '@bloom/contracts';
import { settingsOf } from './brief.ts';
import { describeExit, watch } from './child.ts';
import type { Engineer } from './engineer.ts';
import { openProviders } from './keys/providers.ts';
import { programProblem, requireProgram } from './program.ts';
import { promptFor } from './prompt.ts';

/** Any program. It has no session, so every turn gives it the whole prompt, on stdin. */
export function commandEngineer(program: Extract<AgentProgram, { kind: 'command' }>): Engineer {
  return {
    problem: () => programProblem(program.argv),

    async work(turn) {
      await requireProgram(program.argv);
      const session = settingsOf(turn.brief);
      if (session && session.mode !== 'sandbox') {
        const summary = `A command agent cannot be held to the mode "${session.mode}", as it never asks. Set the session's mode to "sandbox".`;
        return { outcome: 'failed', summary };
      }
      const env = {
        ...(session?.model && { BLOOM_SESSION_MODEL: session.model }),
        ...(session?.effort && { BLOOM_SESSION_EFFORT: session.effort }),
      };
      const prompt = promptFor(turn, { resumed: false });
      turn.say({ kind: 'prompt', text: prompt });

      const { argv, grants } = program;
      const standIns = await openProviders(turn, grants?.env ?? []);
      const child = turn.launch({ argv, env: { ...env, ...standIns }, grants });
      const exited = watch(turn, child, [child.stdout, child.stderr]);
      child.stdin.end(prompt);
      const exit = await exited;
      // The transcript keeps the colours. These words go into questions and commits.
      const summary = stripVTControlCharacters(
        exit.succeeded ? exit.tail : describeExit('The agent', exit),
      );
      return { outcome: exit.succeeded ? 'finished' : 'failed', summary };
    },
  };
}

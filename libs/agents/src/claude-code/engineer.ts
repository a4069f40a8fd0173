import { type AgentProgram, DEFAULT_MODEL, JobFailure } from '@bloom/contracts';
import { destinationsIn } from '@bloom/sandbox';
import type { Environment } from '@bloom/settings';
import { settingsOf } from '../brief.ts';
import type { Engineer } from '../engineer.ts';
import { claudeBinary, NO_BINARY } from './binary.ts';
import { claudeCodePayer, credentialsFor, NO_PAYER } from './credentials.ts';

type Program = Extract<AgentProgram, { kind: 'claude-code' }>;

/** Claude Code, through its Agent SDK. */
export function claudeCodeEngineer(program: Program, env: Environment): Engineer {
  return {
    async problem() {
      if (!claudeBinary()) return NO_BINARY;
      return (await claudeCodePayer(env)) ? null : NO_PAYER;
    },

    async work(turn) {
      const binary = claudeBinary();
      if (!binary) throw new JobFailure({ kind: 'setup', message: NO_BINARY });
      const credentials = await credentialsFor(env, binary);
      const { ANTHROPIC_BASE_URL: provider = 'https://api.anthropic.com' } = credentials.env;
      await turn.network.allow(destinationsIn(provider));
      const model = settingsOf(turn.brief)?.model ?? program.model ?? DEFAULT_MODEL;
      const { runTurn } = await import('./run.ts');
      try {
        return await runTurn(turn, { binary, model, env, credentials: credentials.env });
      } catch (cause) {
        const refused = cause instanceof JobFailure && cause.failure.kind === 'credential';
        if (!refused || !(await credentials.lapsed())) throw cause;
        const message =
          "Claude Code's token ran out during the turn, which goes on with a new one.";
        throw new JobFailure({ kind: 'environment', message }, { cause });
      }
    },
  };
}

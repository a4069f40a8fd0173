import { type AgentProgram, DEFAULT_MODEL, JobFailure } from '@bloom/contracts';
import { claudeBinary, claudeCodePayer, NO_BINARY } from '@bloom/llm';
import type { Environment } from '@bloom/settings';
import { settingsOf } from '../brief.ts';
import type { Engineer } from '../engineer.ts';
import { meansOf } from './paying.ts';
import { separate } from './separation.ts';

type Program = Extract<AgentProgram, { kind: 'claude-code' }>;

const NO_PAYER =
  'Bloom has no key for Claude Code, which is not signed in. Set ANTHROPIC_API_KEY and restart ' +
  'Bloom from that shell with `bloom down` and `bloom up --detach`, or run `claude auth login`.';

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
      const payer = await claudeCodePayer(env);
      if (!payer) throw new JobFailure({ kind: 'credential', message: NO_PAYER });
      const model = settingsOf(turn.brief)?.model ?? program.model ?? DEFAULT_MODEL;
      const [{ runTurn }, separation] = await Promise.all([
        import('./run.ts'),
        meansOf(payer, turn, env).then((means) => separate(turn, binary, means, env)),
      ]);

      // With no commands it could only spend money.
      const stranded = new AbortController();
      separation.commandsGone.then(
        (how) => stranded.abort(new Error(how)),
        () => undefined,
      );
      const signal = AbortSignal.any([turn.signal, stranded.signal]);
      return runTurn({ ...turn, signal }, { binary, model, env, separation });
    },
  };
}

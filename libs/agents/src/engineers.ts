import type { AgentProgram } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';
import { acpEngineer } from './acp/engineer.ts';
import { claudeCodeEngineer } from './claude-code/engineer.ts';
import { commandEngineer } from './command.ts';
import type { Engineer } from './engineer.ts';
import { simulator } from './simulator.ts';

/** Cheap: an agent's SDK is loaded only when it first works. */
export function engineerFor(program: AgentProgram, env: Environment): Engineer {
  switch (program.kind) {
    case 'claude-code':
      return claudeCodeEngineer(program, env);
    case 'acp':
      return acpEngineer(program, env);
    case 'command':
      return commandEngineer(program);
    case 'simulator':
      return simulator(env);
  }
}

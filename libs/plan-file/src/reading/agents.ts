import { agentNames, EXTERNAL, programOf, type ProjectSettings } from '@bloom/contracts';
import type { TaskSpec } from '@bloom/contracts';
import { nearest } from '@bloom/settings';
import { quoted } from './report.ts';

/** Plan files name Claude Code by its command, too. */
export const agentCalled = (name: string, settings: ProjectSettings) =>
  name === 'claude' && !programOf(settings, name) ? 'claude-code' : name;

/** The agent that a task names, or undefined for the default. Any other `agentName` is a lane of that. */
export function namedAgent({ agent, agentName }: TaskSpec, settings: ProjectSettings) {
  return agent ?? (agentName && programOf(settings, agentName) ? agentName : undefined);
}

export function unknownAgent(name: string, settings: ProjectSettings) {
  if (name === EXTERNAL || programOf(settings, name)) return undefined;
  const meant = nearest(name, agentNames(settings));
  return {
    message: `There is no agent named ${quoted(name)}.`,
    hint: meant ? `Did you mean "${meant}"?` : 'Add it under agents in bloom.config.yaml.',
  };
}

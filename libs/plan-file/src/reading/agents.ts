import { agentNames, EXTERNAL, programOf, type ProjectSettings } from '@bloom/contracts';
import type { TaskSpec } from '@bloom/contracts';
import { nearest } from '@bloom/settings';
import { quoted } from './report.ts';

/** Plan files name Claude Code by its command, too. */
export const agentCalled = (name: string, settings: ProjectSettings) =>
  name === 'claude' && !programOf(settings, name) ? 'claude-code' : name;

/** The agent whose program does a task. Any other `agentName` is a lane of the default agent. */
export function agentFor({ agent, agentName }: TaskSpec, settings: ProjectSettings): string {
  return agent ?? (agentName && programOf(settings, agentName) ? agentName : settings.defaultAgent);
}

export function unknownAgent(name: string, settings: ProjectSettings) {
  if (name === EXTERNAL || programOf(settings, name)) return undefined;
  const meant = nearest(name, agentNames(settings));
  return {
    message: `There is no agent named ${quoted(name)}.`,
    hint: meant ? `Did you mean "${meant}"?` : 'Add it under agents in bloom.config.yaml.',
  };
}

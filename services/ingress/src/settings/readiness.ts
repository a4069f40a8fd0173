import {
  type AgentProgram,
  agentNames,
  EXTERNAL,
  programOf,
  type ProjectSettings,
  type Provider,
} from '@bloom/contracts';
import { ANY_HOST, askHost, persist } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { accountOf, type Write } from '../writes/write.ts';
import { PATIENCE_MS } from './sources.ts';

export function programsOf(
  settings: ProjectSettings,
  names: string[],
): Record<string, AgentProgram> {
  const programs = names
    .filter((name) => name !== EXTERNAL)
    .map((name): [string, AgentProgram] => {
      const program = programOf(settings, name);
      if (program) return [name, program];
      const known = agentNames(settings).join(', ');
      const remedy = `Add it under \`agents\` in the config, or use one of: ${known}.`;
      throw new HttpProblem(422, `There is no agent ${JSON.stringify(name)}. ${remedy}`);
    });
  return Object.fromEntries(programs);
}

/** Whether agent-runner has this provider, those that roles name, and these agents. */
export function askRunner(
  write: Write<unknown>,
  settings: ProjectSettings,
  { provider, agents, isDemo }: { provider?: Provider; agents: string[]; isDemo?: boolean },
) {
  const { log, logger, params } = write;
  const input = {
    provider: provider ?? ('auto' as const),
    others: [...new Set(Object.values(settings.models).flatMap((own) => own.provider ?? []))],
    agents: programsOf(settings, agents),
    isDemo,
    holder: { account: accountOf(write), project: params.id || undefined },
  };
  const trying = { logger, signal: AbortSignal.timeout(PATIENCE_MS), doing: 'ask agent-runner' };
  return persist(trying, () => askHost(log, ANY_HOST, 'Readiness', input)).catch(
    (cause: unknown) => {
      throw new HttpProblem(503, 'agent-runner does not answer. Is it running?', { cause });
    },
  );
}

/** The request is sound, and will pass as it is once the machine has what it lacks. */
export function refuseUnready(problems: string[]): void {
  if (problems.length > 0) throw new HttpProblem(409, [...new Set(problems)].join('\n'));
}

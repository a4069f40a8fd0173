// The question about hosts that the sandbox keeps closed. The process `hosts` acts on its answer.
import { EVERY_HOST } from '@bloom/contracts';
import type { Asking, QuestionPurposeOf } from '../../kernel/process.ts';
import { bullets, code, paragraphs } from '../../kernel/wording.ts';
import { isOperators } from '../../records/project/members.ts';
import { repoOf } from '../../records/project/state.ts';
import { findTask, type WithTasks } from './state.ts';

export type HostsWanted = Omit<QuestionPurposeOf<'hosts'>, 'kind'>;

/** Those of the hosts that are not open to whoever wants them. */
export function closedHosts(state: WithTasks, { repo, task, hosts }: HostsWanted): string[] {
  const { grants, network } = repoOf(state, repo) ?? {};
  const open = [grants?.network, network, findTask(state, task ?? '')?.hosts].flat();
  return open.includes(EVERY_HOST) ? [] : hosts.filter((host) => !open.includes(host));
}

export const undecidedHosts = (state: WithTasks, wanted: HostsWanted) =>
  closedHosts(state, wanted).filter((host) => !state.declinedHosts?.includes(host));

/** Undefined where the owner has decided on each already, or may not open the machine's network. */
export function hostsQuestion(
  state: WithTasks,
  wanted: HostsWanted,
  why: string,
): Asking | undefined {
  const hosts = isOperators(state) ? undecidedHosts(state, wanted) : [];
  if (hosts.length === 0) return;
  const { repo, task, workspace, session } = wanted;
  return {
    type: 'permission',
    choices: ['once', 'no', ...(repo ? ['always'] : [])],
    ...{ task, workspace, session },
    purpose: { kind: 'hosts', ...wanted, hosts },
    text: paragraphs(
      why,
      `Open ${hosts.map(code).join(', ')}? Agents and their commands could then send it whatever they can read.`,
      bullets([
        `"once" for ${task ? `the task ${task}` : 'this project'} alone, until it ends`,
        ...(repo ? [`"always" for every project on ${repo}`] : []),
        '"no" to go on without it',
      ]),
    ),
  };
}

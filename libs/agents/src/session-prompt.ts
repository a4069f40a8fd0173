import type { SessionBrief } from '@bloom/contracts';
import type { Turn } from './engineer.ts';
import { fenced, joined, type Section, templatesIn } from './templates.ts';

const { fill, listing } = templatesIn('session');
const forTasks = templatesIn('engineer');

/** In a conversation that goes on as usual, the agent hears the person's words and no others. */
export function sessionPrompt(turn: Turn<SessionBrief>, resumed: boolean): string {
  const { brief, permission, interrupted } = turn;
  const { text, attachments } = brief.prompt;
  const heard = resumed && permission !== undefined;
  const before = heard ? [] : [...(resumed ? [] : introduction(turn)), ...circumstances(turn)];
  const message = [
    before.some(Boolean) && fill('message'),
    text,
    listing('attachments', 'files', attachments),
  ];
  return joined([
    ...before,
    ...(heard ? [] : message),
    interrupted && forTasks.fill('interrupted'),
    brief.mode === 'plan' && fill('plan'),
    ...answer(turn),
  ]);
}

function introduction({ brief, projectFolder, earlier = [] }: Turn<SessionBrief>): Section[] {
  const { project, workspace, guidance } = brief;
  const exchanges = earlier.map(({ prompt, reply }) =>
    fill('exchange', { prompt: fenced(prompt), reply: fenced(reply || '(no reply)') }),
  );
  return [
    fill('opening', { project, workspace }),
    projectFolder && forTasks.fill('project-folder', { folder: projectFolder }),
    guidance.trim() && forTasks.fill('guidance', { guidance: fenced(guidance) }),
    exchanges.length > 0 && fill('earlier', { exchanges: exchanges.join('\n\n') }),
  ];
}

function circumstances({
  brief,
  stopped,
  conflicts,
  closedHosts = [],
}: Turn<SessionBrief>): Section[] {
  return [
    brief.setupFailure !== undefined && fill('setup-failed', { text: fenced(brief.setupFailure) }),
    stopped && fill('stopped'),
    listing('conflicts', 'files', conflicts),
    forTasks.listing('closed-hosts', 'hosts', closedHosts),
  ];
}

function answer({ permission }: Turn): Section[] {
  if (!permission) return [];
  const { allowed, description, advice } = permission;
  return [
    fill(allowed ? 'allowed' : 'refused', { request: fenced(description) }),
    advice && fill('advice', { advice }),
  ];
}

import type { Event, JobInput, Prompt, SessionSettings, SessionView } from '@bloom/contracts';

export interface Session {
  id: string;
  name: string;
  agent: string;
  settings: SessionSettings;
  rules: string[];
  /** The first is the one that is being worked on, or is next. */
  prompts: Prompt[];
  /** How many prompts are behind it. */
  taken: number;
  /** The answer that its turn goes on with. */
  permission?: JobInput<'RunTurn'>['permission'];
  ending: SessionView['ending'];
}

export function evolveSessions(sessions: Session[], { type, data }: Event): void {
  if (type === 'SessionOpened') {
    const { session: id, name, agent, settings } = data;
    sessions.push({ id, name, agent, settings, rules: [], prompts: [], taken: 0, ending: null });
    return;
  }
  const named = 'inSession' in data ? data.inSession : 'session' in data && data.session;
  const session = sessions.find(({ id }) => id === named);
  if (!session) return;
  switch (type) {
    case 'SessionConfigured':
      session.settings = data.settings;
      return;
    case 'PromptSent':
      session.prompts.push(data.prompt);
      session.ending = null;
      return;
    case 'PermissionAnswered':
      session.permission = { ...data.permission, allowed: data.allowed, advice: data.advice };
      if (data.rule !== undefined) session.rules.push(data.rule);
      return;
    case 'TurnEnded': {
      const { outcome, summary: text, permission } = data;
      delete session.permission;
      if (outcome === 'needs_permission' && permission) return;
      session.ending = outcome === 'finished' ? null : { outcome: 'failed', text };
      session.prompts.shift();
      session.taken++;
      return;
    }
    case 'TurnStopped':
      delete session.permission;
      session.ending = { outcome: 'stopped', text: `${data.by} stopped the turn.` };
      session.taken += session.prompts.length;
      session.prompts = [];
      return;
    default:
  }
}

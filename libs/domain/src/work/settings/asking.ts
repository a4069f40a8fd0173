import { agentNames, keyOf, type SettingChange } from '@bloom/contracts';
import type { Recorder } from '../../kernel/recorder.ts';
import { bullets, code, codeBlock, paragraphs } from '../../kernel/wording.ts';
import { limitsOf } from '../../records/budget/limits.ts';
import { tell } from '../../records/conversation/conversation.ts';
import { isOperators } from '../../records/project/members.ts';
import { ask } from '../../records/questions/questions.ts';
import type { WithTasks } from '../tasks/state.ts';
import { describeChange } from './changes.ts';

/** Whether a key lends the machine, or bounds what is spent on the operator's key. */
export const isOperatorsKey = (key: string) =>
  /^(agents|prices)\.|^(push_to_remote|daily_budget_usd|budget_tokens|timezone)$|(^|\.)(copy|grants\.\w+)$/.test(
    key,
  );

/** The settings in force, by the keys that a person would write. */
export function describeSettings(state: WithTasks): string {
  const { model, autoApprove, runtime, agents, ...settings } = state.settings;
  const ofRepos = state.repos.flatMap(({ source: { name, mergeStyle, grants }, adopted, source }) =>
    Object.entries({
      setup: source.setup ?? adopted?.setup,
      verify: source.verify ?? adopted?.verify,
      copy: source.copy,
      mergeStyle,
      'grants.env': grants?.env,
      'grants.read': grants?.read,
      'grants.write': grants?.write,
    }).map(([key, value]) => ({ path: ['repos', name, key], value: value ?? null })),
  );
  const own = Object.entries({ model, ...settings, budgetUsd: limitsOf(state).usd });
  return [
    ...[...own.map(([key, value]) => ({ path: [key], value })), ...ofRepos].map(describeChange),
    `(The agents are ${agentNames(state.settings).join(', ')}.)`,
  ].join('\n');
}

/** A model only guesses what a message meant, so the owner reads the very values before they hold. */
export function askToConfigure(recorder: Recorder<WithTasks>, changes: SettingChange[]): void {
  const refused = changes.map(({ path }) => keyOf(path)).filter(isOperatorsKey);
  if (refused.length > 0 && !isOperators(recorder.state)) {
    const text = paragraphs("Only Bloom's operator can change:", bullets(refused.map(code)));
    return tell(recorder, 'bloom', text);
  }
  ask(recorder, {
    type: 'approval',
    text: paragraphs('Change these settings?', codeBlock(changes.map(describeChange).join('\n'))),
    purpose: { kind: 'confirm', action: 'configure', changes },
  });
}

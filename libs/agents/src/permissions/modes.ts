import { relative } from 'node:path';
import type { SessionSettings } from '@bloom/contracts';
import { isWithin } from '@bloom/sandbox';
import { isBloomVerb } from './commands.ts';
import type { Action, Concern } from './policy.ts';
import { commandRules, editRules, NO_RULES } from './rules.ts';

const PREVIEW_CHARACTERS = 2000;

const PLANNING = {
  kind: 'refuse',
  reason: 'This session is in plan mode: read, and say what you would do.',
} as const;

/** What a session's mode has against an action whose paths are real locations; or nothing. */
export function concernOfMode(
  mode: SessionSettings['mode'],
  action: Action,
  workspace: string,
): Concern | undefined {
  if (mode === 'sandbox' || action.kind === 'harmless' || action.kind === 'read') return;
  // Its server asks the owner, and once is enough.
  if (action.kind === 'terminal') return;
  if (action.kind === 'run' && isBloomVerb(action.command)) return;
  if (mode === 'plan') return PLANNING;

  switch (action.kind) {
    case 'write': {
      if (mode === 'edits') return;
      const { paths, change = '' } = action;
      const names = paths.map((it) => (isWithin(it, workspace) ? relative(workspace, it) : it));
      const what = `Edit ${names.join(', ')}\n${preview(change)}`.trimEnd();
      return { kind: 'ask', what, unseen: change, rules: editRules(paths, workspace) };
    }
    case 'run': {
      const rules = commandRules(action.command, { unsandboxed: false });
      return { kind: 'ask', what: `Run: ${action.command}`, rules };
    }
    case 'unknown':
      return { kind: 'ask', what: `Use a tool: ${action.detail}`, rules: NO_RULES };
  }
}

/** Cuts between words, as half a secret would get past redaction. */
function preview(change: string): string {
  if (change.length <= PREVIEW_CHARACTERS) return change;
  const shown = change.slice(0, PREVIEW_CHARACTERS).replace(/\S{0,500}$/, '');
  return `${shown}\n[${change.length - shown.length} more characters]`;
}

/** An edit as the person is shown it. */
export const changeOf = (before: string, after: string) =>
  [marked('-', before), marked('+', after)].filter(Boolean).join('\n');

const marked = (sign: string, text: string) =>
  text && `${sign} ${text.replace(/\n$/, '').replaceAll('\n', `\n${sign} `)}`;

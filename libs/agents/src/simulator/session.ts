import { posix } from 'node:path';
import { type SessionBrief, uniqueSlug } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';
import type { Turn, TurnEnding } from '../engineer.ts';
import { changeOf } from '../permissions/modes.ts';
import { policyFor } from '../permissions/policy.ts';
import { noteHeading, oneLine } from './note.ts';
import type { SpelledFile } from './spelled-files.ts';
import { Tree } from './tree.ts';

/** Writes the files that the prompt spells out, or else a line in the session's note. */
export async function simulateSession(
  turn: Turn<SessionBrief>,
  spelled: SpelledFile[],
  env: Environment,
): Promise<TurnEnding> {
  const tree = new Tree(turn);
  const files = spelled.length > 0 ? spelled : [await noteFor(turn, tree)];
  const paths = files.map(({ path }) => path);
  const change = files.map(({ text }) => changeOf('', text)).join('\n');
  const verdict = policyFor(turn, env)('write', { kind: 'write', paths, change });
  if (verdict.kind === 'ask') {
    return { outcome: 'needs_permission', summary: '', permission: verdict.permission };
  }

  if (verdict.kind === 'allow') for (const { path, text } of files) await tree.write(path, text);
  const done = verdict.kind === 'allow' ? 'wrote' : 'was not allowed to write';
  const summary = `Simulated: ${done} ${paths.join(', ')}.`;
  turn.say({ kind: 'text', text: summary });
  return { outcome: 'finished', summary };
}

async function noteFor({ brief, bloom }: Turn<SessionBrief>, tree: Tree): Promise<SpelledFile> {
  const { number, text, attachments } = brief.prompt;
  const path = posix.join('simulated', bloom.project, `session-${uniqueSlug(brief.session)}.md`);
  const note = (await tree.read(path))?.toString() ?? noteHeading(brief.workspace);
  const files = attachments.map((file) => `  - Attached: ${oneLine(file)}\n`).join('');
  const entry = `- Prompt ${number}: ${oneLine(text)}\n${files}`;
  return { path, text: note.endsWith(entry) ? note : note + entry };
}
